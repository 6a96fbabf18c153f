// FastHash = AU-then-Hash[F_aes4, H_rom], spread over threads. docs/schemes/fasthash.md defines it.
#pragma once

#include "fasthash/backend.hpp"
#include "fasthash/pool.hpp"

#include <array>

namespace msb::fasthash {

/// For A and then B, the tree's keys and the polynomial's. Then the key of H_rom.
constexpr size_t copy_key_bytes = (levels * tree_rounds + 1) * block_bytes;
constexpr size_t key_bytes = 2 * copy_key_bytes + block_bytes;

using KeyBytes = std::array<uint8_t, key_bytes>;

/// The first bytes of SHAKE128("fasthash").
const KeyBytes &default_key();

class FastHash {
  public:
    using Bytes = std::span<const uint8_t>;

    FastHash(const Backend &backend, std::span<const uint8_t, key_bytes> key, size_t threads,
             std::span<const int32_t> cpus);

    /// Fills `out` with the hash of that length, added to as many bytes of `onto` if it is given.
    void hash(Bytes message, std::span<uint8_t> out, const uint8_t *onto = nullptr);

  private:
    Pair universal_hash(Bytes message);
    [[nodiscard]] std::array<uint8_t, block_bytes> stream_key(const Pair &condensed,
                                                              size_t output_bytes) const;

    Key key_;
    std::array<uint8_t, block_bytes> outer_key_;
    const Backend &backend_;
    std::vector<Partial> partials_;
    Pool pool_;
};

} // namespace msb::fasthash
