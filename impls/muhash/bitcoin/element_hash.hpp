// Bitcoin's hash of an element to 3072 bits: its SHA-256 is a key for ChaCha20.
#pragma once

#include "common/call.hpp"
#include "common/cpu.hpp"
#include "muhash/bitcoin/chacha.hpp"

#include <array>

namespace msb::muhash {

using Sha256 = std::array<uint8_t, 32>;
Sha256 sha256(sdk::ByteView message);

/// What MuHash uses of an Expander. The length is fixed, and there is no key.
class BitcoinHasher {
  public:
    BitcoinHasher(size_t bytes, std::optional<sdk::ByteView> key, Isa isa);

    void one(sdk::ByteView element, uint8_t *out) const;
    void one_serially(sdk::ByteView element, uint8_t *out) const { one(element, out); }
    /// The group's size is also the stride.
    void sliced(std::span<const msb_bytes, ChaChaKernels::group> elements, uint64_t *out,
                size_t stride) const;

  private:
    ChaChaKernels chacha_;
};

} // namespace msb::muhash
