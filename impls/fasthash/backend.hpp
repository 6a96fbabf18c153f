// What passes between FastHash and the code for each instruction set. It is plain data, so that no
// inline function is shared between files built with different flags.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::fasthash {

constexpr size_t block_bytes = 16, levels = 5, tree_rounds = 4;
constexpr size_t chunk_blocks = 1 << levels, chunk_bytes = block_bytes * chunk_blocks;

/// The chunks of a segment are multiplied by tabulated powers of the key, and reduced once.
constexpr size_t segment_chunks = 32, segment_bytes = segment_chunks * chunk_bytes;

/// A block for each of the two independent copies of F_fast, A and then B. It asks for no
/// alignment, which GCC 12 does not give to a value returned into a file built without AVX.
struct Pair {
    uint8_t bytes[2 * block_bytes];
};

/// The key of F_aes4.
struct alignas(64) Key {
    Pair tree[levels][tree_rounds];
    Pair powers[segment_chunks + 1]; ///< Of the polynomials' keys, from the power 0
};

/// The polynomials of a piece of the message, as if it were the first piece.
struct Partial {
    Pair sum;
    Pair power; ///< What the next piece's sum must be multiplied by. The last piece has none.
};

struct Backend {
    /// In GF(2^128).
    Pair (*multiply)(const Pair &a, const Pair &b);
    /// A piece that is not the last is made of whole segments.
    Partial (*absorb)(const Key &key, const uint8_t *data, size_t size, bool last);
    /// AES-128 in counter mode from block `first` on, added to `in` unless that is null.
    void (*stream)(const uint8_t *key, uint64_t first, const uint8_t *in, uint8_t *out,
                   size_t size);
};

extern const Backend portable, aesni, vaes, avx512;

} // namespace msb::fasthash
