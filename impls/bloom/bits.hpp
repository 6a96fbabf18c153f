// An array of bits on the run's pages.
#pragma once

#include "accumulator/bytes.hpp"

#include <algorithm>
#include <bit>

namespace msb::bloom {

/// Bit i is the bit of weight 2^(i mod 8) in byte i / 8.
class Bits {
  public:
    explicit Bits(sdk::Host host) : host_(host) {}

    /// Becomes `bytes` bytes of zeros.
    void reset(size_t bytes) {
        resize(bytes);
        std::fill_n(memory_.get(), bytes, 0);
        ones_ = 0;
    }
    /// Each byte is XORed with `flip`, here and in `write`.
    void assign(sdk::ByteView bytes, uint8_t flip) {
        resize(bytes.size());
        std::ranges::transform(bytes, memory_.get(), [=](uint8_t byte) { return byte ^ flip; });
        uint64_t ones = 0;
        for (const uint8_t byte : std::span(memory_.get(), bytes_)) ones += std::popcount(byte);
        ones_ = ones;
    }
    void write(uint8_t *out, uint8_t flip) const {
        std::transform(memory_.get(), memory_.get() + bytes_, out,
                       [=](uint8_t byte) { return byte ^ flip; });
    }

    [[nodiscard]] size_t bytes() const { return bytes_; }
    [[nodiscard]] uint64_t size() const { return uint64_t{8} * bytes_; }
    [[nodiscard]] uint64_t ones() const { return ones_; }
    [[nodiscard]] bool test(uint64_t i) const { return (memory_[i / 8] >> i % 8 & 1) != 0; }

    /// Whether the bit was 0. It does not branch, as that is a coin toss in a full filter.
    bool set(uint64_t i) {
        const bool changed = !test(i);
        memory_[i / 8] |= 1 << i % 8;
        ones_ += changed;
        return changed;
    }
    void clear(uint64_t i) {
        ones_ -= test(i);
        memory_[i / 8] &= ~(1 << i % 8);
    }

  private:
    /// Memory of the right size is kept, so that a repeated `build` does not time the host.
    void resize(size_t bytes) {
        if (bytes != bytes_) memory_ = host_.array<uint8_t>(bytes);
        bytes_ = bytes;
    }

    sdk::Host host_;
    sdk::Host::Array<uint8_t> memory_;
    size_t bytes_ = 0;
    uint64_t ones_ = 0;
};

} // namespace msb::bloom
