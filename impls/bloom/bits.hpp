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
    void assign(sdk::ByteView bytes) {
        resize(bytes.size());
        std::ranges::copy(bytes, memory_.get());
        ones_ = 0;
        for (const uint8_t byte : bytes) ones_ += std::popcount(byte);
    }

    [[nodiscard]] sdk::ByteView bytes() const { return {memory_.get(), bytes_}; }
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
