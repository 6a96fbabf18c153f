// The size of Nyberg's accumulator, and the bits that an element clears in it.
// docs/schemes/nyberg.md derives the constants.
#pragma once

#include "accumulator/hash.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace msb::bloom {

/// Filter says what each member means.
struct NybergShape {
    static constexpr unsigned max_block_bits = 20;
    static constexpr int64_t max_capacity = (int64_t{1} << max_block_bits) - 1;
    static constexpr bool marks_are_zeros = true;

    /// 2^d * k * e * ln 2 bits, rounded up to whole bytes, where the capacity is below 2^d.
    static constexpr uint64_t bytes_for(uint64_t capacity, uint32_t k) {
        constexpr uint64_t numerator = 1'884'169'386, denominator = 8'000'000'000;
        return ((k * numerator << std::bit_width(capacity)) + denominator - 1) / denominator;
    }

    /// 2^d - 1 for the largest d that fits.
    static constexpr uint64_t capacity_of(uint64_t bytes, uint32_t k) {
        uint64_t capacity = 0;
        while (capacity < max_capacity && bytes_for(2 * capacity + 1, k) <= bytes) {
            capacity = 2 * capacity + 1;
        }
        return capacity;
    }

    /// Within the capacity, each bit is cleared on its own with a chance below 1 - 1/e, so the
    /// standard deviation is at most half the root of the bits. The margin is nine of those.
    static uint64_t most_marks(uint64_t bytes, uint32_t) {
        const uint64_t bits = 8 * bytes;
        return bits * 632'121 / 1'000'000 +
               static_cast<uint64_t>(std::sqrt(static_cast<double>(81 * bits))) / 2;
    }
};

// An element's code is too long to hold, so it is made in stripes of whole blocks and whole bytes.

/// The code is the digests of a counter and the element's digest.
class CountedCode {
  public:
    using Kind = accumulator::HashKind;

    CountedCode(const Kind &kind, std::unique_ptr<accumulator::Hash> hash)
        : hash_(std::move(hash)), seed_(kind.bytes) {}

    [[nodiscard]] size_t stripe_blocks() const { return 8 * seed_.size(); }

    void start(accumulator::ByteView element) {
        hash_->digest(element, seed_.data());
        hash_->start_counting(seed_);
        counter_ = 0;
    }
    /// `stripe` has room for a whole stripe, of which only the first `bytes` are needed.
    void next(uint8_t *stripe, size_t bytes) {
        for (size_t at = 0; at < bytes; at += seed_.size()) {
            hash_->counted_digest(counter_++, stripe + at);
        }
    }

  private:
    std::unique_ptr<accumulator::Hash> hash_;
    accumulator::Bytes seed_;
    uint32_t counter_ = 0;
};

/// Each stripe is one extendable-output call on a counter and the element's digest.
class ExpandedCode {
  public:
    using Kind = accumulator::XofKind;

    ExpandedCode(const Kind &kind, std::unique_ptr<accumulator::Xof> xof)
        : xof_(std::move(xof)), seed_bytes_(kind.security_bits / 4),
          counted_(sizeof counter_ + seed_bytes_) {}

    /// A stripe is then 4d times the sponge's rate, so no permutation's output is wasted.
    [[nodiscard]] size_t stripe_blocks() const { return 32 * (200 - seed_bytes_); }

    void start(accumulator::ByteView element) {
        xof_->expand(element, std::span(counted_).last(seed_bytes_));
        counter_ = 0;
    }
    void next(uint8_t *stripe, size_t bytes) {
        accumulator::store_big_endian(counter_++, counted_.data());
        xof_->expand(counted_, {stripe, bytes});
    }

  private:
    std::unique_ptr<accumulator::Xof> xof_;
    size_t seed_bytes_;
    uint32_t counter_ = 0;
    accumulator::Bytes counted_;
};

/// Whether `visit` is true of the index of every zero block among the first `blocks` of `code`,
/// which must have 8 readable bytes after them.
template <class Visit>
bool all_zero_blocks_vartime(const uint8_t *code, size_t blocks, unsigned block_bits, Visit visit) {
    static_assert(std::endian::native == std::endian::little);
    // A word read at any bit offset has 57 good bits, and all whole blocks in them are tested at
    // once.
    const size_t per_word = 57 / block_bits;
    uint64_t lowest = 0;
    for (size_t i = 0; i < per_word; ++i) lowest |= uint64_t{1} << i * block_bits;
    const uint64_t top = lowest << (block_bits - 1);
    const uint64_t rest = top - lowest;

    for (size_t first = 0; first < blocks; first += per_word) {
        uint64_t word = 0;
        std::memcpy(&word, code + first * block_bits / 8, sizeof word);
        word >>= first * block_bits % 8;
        // The sum carries into a block's top bit if any lower bit is 1, and never beyond it.
        for (uint64_t zero = ~(((word & rest) + rest) | word) & top; zero != 0; zero &= zero - 1) {
            const size_t index = first + static_cast<unsigned>(std::countr_zero(zero)) / block_bits;
            if (index < blocks && !visit(index)) return false;
        }
    }
    return true;
}

/// An element's indices are those of the zero blocks in its code.
template <class Code> class ZeroBlocks {
  public:
    using Shape = NybergShape;
    using Kind = typename Code::Kind;

    template <class Function>
    ZeroBlocks(uint32_t k, const Kind &kind, std::unique_ptr<Function> function)
        : k_(k), code_(kind, std::move(function)),
          stripe_(code_.stripe_blocks() / 8 * Shape::max_block_bits + sizeof(uint64_t)) {}

    template <class Visit>
    bool all_of_vartime(accumulator::ByteView element, uint64_t bits, Visit visit) {
        const unsigned block_bits = std::bit_width(Shape::capacity_of(bits / 8, k_));
        code_.start(element);
        for (uint64_t first = 0; first < bits; first += code_.stripe_blocks()) {
            const size_t blocks = std::min<uint64_t>(code_.stripe_blocks(), bits - first);
            code_.next(stripe_.data(), blocks / 8 * block_bits);
            const auto in_value = [&](size_t index) { return visit(first + index); };
            if (!all_zero_blocks_vartime(stripe_.data(), blocks, block_bits, in_value))
                return false;
        }
        return true;
    }

  private:
    uint32_t k_;
    Code code_;
    accumulator::Bytes stripe_;
};

} // namespace msb::bloom
