// The size of a Bloom filter, and the bits that an element has in it.
#pragma once

#include "accumulator/hash.hpp"

#include <algorithm>
#include <cmath>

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

/// The sizes and limits of a Bloom filter. Filter says what each member means.
struct BloomShape {
    static constexpr int64_t max_capacity = 100'000'000;
    static constexpr bool marks_are_zeros = false;
    static constexpr auto bytes_for = bloom::bytes_for;
    static constexpr auto capacity_of = bloom::capacity_of;

    /// A full filter expects half its bits set, with a standard deviation of a third of the root of
    /// the indices drawn. The margin is nine of those.
    static uint64_t most_marks(uint64_t bytes, uint32_t k) {
        const uint64_t drawn = capacity_of(bytes, k) * k;
        const auto margin = static_cast<uint64_t>(std::sqrt(static_cast<double>(9 * drawn)));
        return std::min(drawn, 4 * bytes + margin);
    }
};

/// Whether `visit` is true of k indices below `bits`, drawn without bias from word(0), word(1), ...
/// Stops at the first false.
template <class Word, class Visit>
bool all_indices_vartime(uint32_t k, uint64_t bits, Word word, Visit visit) {
    // Lemire's method: without the products whose low half is below 2^64 mod bits, every high half
    // comes from equally many words.
    const uint64_t surplus = -bits % bits;
    for (uint32_t counter = 0, found = 0; found < k; ++counter) {
        const Wide product = Wide{word(counter)} * bits;
        if (static_cast<uint64_t>(product) < surplus) continue;
        if (!visit(static_cast<uint64_t>(product >> 64))) return false;
        ++found;
    }
    return true;
}

/// The paper's form: each of the k indices costs a hash of the whole element.
class CountedIndices {
  public:
    using Shape = BloomShape;
    using Kind = accumulator::HashKind;

    CountedIndices(uint32_t k, const Kind &, std::unique_ptr<accumulator::Hash> hash)
        : k_(k), hash_(std::move(hash)) {}

    template <class Visit> bool all_of_vartime(ByteView element, uint64_t bits, Visit visit) {
        hash_->start_counting(element);
        return all_indices_vartime(
            k_, bits, [&](uint32_t counter) { return hash_->counted_word(counter); }, visit);
    }

  private:
    uint32_t k_;
    std::unique_ptr<accumulator::Hash> hash_;
};

/// All k indices come from one extendable-output call.
class ExpandedIndices {
  public:
    using Shape = BloomShape;
    using Kind = accumulator::XofKind;

    ExpandedIndices(uint32_t k, const Kind &, std::unique_ptr<accumulator::Xof> xof)
        : k_(k), xof_(std::move(xof)) {}

    template <class Visit> bool all_of_vartime(ByteView element, uint64_t bits, Visit visit) {
        size_t words = 0;
        const auto word = [&](size_t i) {
            // OpenSSL 3.0 cannot squeeze twice, so a rejected word, which is rare, costs a second
            // call for a longer output.
            if (i == words) {
                words += k_;
                output_.resize(words * sizeof(uint64_t));
                xof_->expand(element, output_);
            }
            return accumulator::load_big_endian<uint64_t>(&output_[i * sizeof(uint64_t)]);
        };
        return all_indices_vartime(k_, bits, word, visit);
    }

  private:
    uint32_t k_;
    std::unique_ptr<accumulator::Xof> xof_;
    accumulator::Bytes output_;
};

} // namespace msb::bloom
