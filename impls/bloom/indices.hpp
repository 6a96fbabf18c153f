// The size of a Bloom filter, and the bits that an element has in it.
#pragma once

#include "accumulator/hash.hpp"

namespace msb::bloom {

using accumulator::ByteView;
using Wide = unsigned __int128;

/// 1 / (8 ln 2) as a fraction, so that no size depends on floating-point rounding.
inline constexpr uint64_t bytes_numerator = 1'442'695'041;
inline constexpr uint64_t bytes_denominator = 8'000'000'000;

/// capacity * k / ln 2 bits, rounded up to whole bytes.
constexpr uint64_t bytes_for(uint64_t capacity, uint32_t k) {
    return (Wide{capacity} * k * bytes_numerator + bytes_denominator - 1) / bytes_denominator;
}

/// The largest capacity whose filter fits in `bytes`.
constexpr uint64_t capacity_of(uint64_t bytes, uint32_t k) {
    return Wide{bytes} * bytes_denominator / (Wide{k} * bytes_numerator);
}

/// The paper's form: each of the k indices costs a hash of the whole element.
class Indices {
  public:
    Indices(uint32_t k, std::unique_ptr<accumulator::Hash> hash) : k_(k), hash_(std::move(hash)) {}

    /// Whether `visit` is true of all the element's indices below `bits`. Stops at the first false.
    template <class Visit> bool all_of_vartime(ByteView element, uint64_t bits, Visit visit) {
        hash_->start_counting(element);
        // Lemire's method: without the products whose low half is below 2^64 mod bits, every high
        // half comes from equally many words.
        const uint64_t surplus = -bits % bits;
        for (uint32_t counter = 0, found = 0; found < k_; ++counter) {
            const Wide product = Wide{hash_->counted_word(counter)} * bits;
            if (static_cast<uint64_t>(product) < surplus) continue;
            if (!visit(static_cast<uint64_t>(product >> 64))) return false;
            ++found;
        }
        return true;
    }

  private:
    uint32_t k_;
    std::unique_ptr<accumulator::Hash> hash_;
};

} // namespace msb::bloom
