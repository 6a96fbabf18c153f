// What passes between the states and the code for each instruction set. It is plain data, so that
// no inline function is shared between files built with different flags.
#pragma once

#include <msetbench/plugin.h>

namespace msb::lthash {

/// How the bytes of a sum divide into counters. Three of 20 bits share a 64-bit word, at bits 0, 21
/// and 42.
enum class Counter : unsigned { bits16 = 16, bits20 = 20, bits32 = 32 };
constexpr uint64_t padding20 = 0xc000020000100000;

constexpr size_t block_bytes = 64, most_bytes = 4096, solana_bytes = 2048, checksum_bytes = 32;

struct Format {
    Counter counter;
    size_t bytes; ///< A multiple of block_bytes
};

/// A sum in the order that its back end computes output blocks: each vector holds the same word of
/// consecutive blocks. If the blocks do not fill the last vectors, the spare lanes mean nothing.
struct Sum {
    alignas(64) uint8_t bytes[most_bytes];
};

struct Terms {
    const msb_bytes *elements;
    const int64_t *multiplicities; ///< Null if all are 1
    size_t count;
    bool remove;
};

/// The sums of one hash.
struct SumKernels {
    void (*merge)(Format format, Sum &sum, const Sum &other, bool subtract);
    /// To and from the format's own order of bytes.
    void (*save)(Format format, const Sum &sum, uint8_t *out);
    void (*load)(Format format, Sum &sum, const uint8_t *saved);
};

struct Backend {
    SumKernels blake3_sums, blake2xb_sums;
    /// Adds solana_bytes of each element's BLAKE3 output, as 16-bit counters.
    void (*add_blake3)(Sum &sum, const Terms &terms);
    /// Adds each term's BLAKE2Xb output. Word w of the root hash of term i is roots[w * stride +
    /// i].
    void (*add_blake2xb)(Format format, Sum &sum, const Terms &terms, const uint64_t *roots,
                         size_t stride);
    /// Writes checksum_bytes.
    void (*blake3)(msb_bytes message, uint8_t *out);
};

extern const Backend portable, avx2, avx512;

} // namespace msb::lthash
