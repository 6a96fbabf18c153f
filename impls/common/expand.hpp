// The element hash of ECMH, MuHash and AdHash, defined in docs/schemes/element-hash.md.
//
// No branch or address depends on the key or on an element's content. Lengths are public. No byte
// outside an element is read.
#pragma once

#include "common/call.hpp"
#include "common/cpu.hpp"
#include "common/expand/backend.hpp"

namespace msb {

class Expander {
  public:
    /// The block counter is one byte.
    static constexpr size_t max_bytes = 256 * 64;

    /// Expands to `bytes` bytes, from 1 to max_bytes. Throws BadInput unless a key has 16 to 32
    /// bytes.
    Expander(size_t bytes, std::optional<sdk::ByteView> key, Isa isa);

    /// The root hash of BLAKE2Xb, 64 bytes, for an output of `xof_bytes`. Throws BadInput unless a
    /// key has 16 to 64 bytes.
    static Expander blake2xb_root(uint32_t xof_bytes, std::optional<sdk::ByteView> key, Isa isa);

    [[nodiscard]] size_t bytes() const { return plan_.bytes; }
    [[nodiscard]] size_t words() const { return plan_.words; }

    /// Writes exactly bytes() bytes.
    void one(sdk::ByteView element, uint8_t *out) const {
        backend_->one(plan_, {element.data(), element.size()}, out);
    }

    /// The same by one BLAKE2 call after another, as the ECMH paper does it. It differs only above
    /// 64 bytes, where one() runs the calls side by side.
    void one_serially(sdk::ByteView element, uint8_t *out) const {
        backend_->one_serially(plan_, {element.data(), element.size()}, out);
    }

    /// Writes the little-endian word w of element i to out[w * stride + i], for w < words(), and
    /// nothing else. A last partial word is padded with zeros. `stride` is at least items.size().
    /// It is fastest when the count is a multiple of 32 and the rows are aligned to 64 bytes.
    void sliced(std::span<const msb_bytes> items, uint64_t *out, size_t stride) const {
        backend_->sliced(plan_, items.data(), items.size(), out, stride);
    }

  private:
    expand::Plan plan_{};
    const expand::Backend *backend_;
};

} // namespace msb
