// Arithmetic on the counters of a sum, and its two orders of bytes.
//
// Like the kernels of common/expand, those of this folder stay in an unnamed namespace and call no
// inline function of the standard library.
#pragma once

#include "common/expand/lanes.hpp"
#include "lthash/backend.hpp"

namespace msb::lthash {
namespace {

using expand::smaller;
using expand::Vector;

/// The multiplicity modulo 2^32, which every counter's modulus divides.
using Factor = uint32_t;
constexpr Factor minus_one = ~Factor{0};

MSB_INLINE Factor factor_of(const Terms &terms, size_t i) {
    const auto times =
        terms.multiplicities == nullptr ? Factor{1} : static_cast<Factor>(terms.multiplicities[i]);
    return terms.remove ? -times : times;
}

/// Counters that are the lanes of a vector.
template <class Word, size_t Bytes> struct WholeCounters {
    using Vec = Vector<Word, Bytes>;
    MSB_INLINE static Vec plus(Vec sum, Vec term) { return sum + term; }
    MSB_INLINE static Vec minus(Vec sum, Vec term) { return sum - term; }
    MSB_INLINE static Vec times(Vec term, Factor by) { return term * static_cast<Word>(by); }
};

/// Counters of 20 bits. The padding is clear in a sum, and arbitrary in a term.
template <size_t Bytes> struct PaddedCounters {
    using Vec = Vector<uint64_t, Bytes>;
    static constexpr uint64_t all = ~padding20, one = 0xfffff, middle = one << 21;

    // The padding bit above each counter takes its carry, or lends to it.
    MSB_INLINE static Vec plus(Vec sum, Vec term) { return (sum + (term & all)) & all; }
    MSB_INLINE static Vec minus(Vec sum, Vec term) {
        return ((sum | padding20) - (term & all)) & all;
    }
    // The lowest counter's product has 40 bits, so it stops short of the highest counter.
    MSB_INLINE static Vec times(Vec term, Factor by) {
        constexpr uint64_t outer = all ^ middle;
        return ((term & outer) * (by & one) & outer) | ((term & middle) * (by & one) & middle);
    }
};

template <class Counters, size_t Bytes>
MSB_INLINE void add_multiple(uint8_t *sum, const void *term, Factor factor) {
    using Vec = typename Counters::Vec;
    const auto each = [&](auto combine) __attribute__((always_inline)) {
#pragma GCC unroll 8
        for (size_t at = 0; at < Bytes; at += sizeof(Vec)) {
            Vec left, right;
            std::memcpy(&left, sum + at, sizeof left);
            std::memcpy(&right, static_cast<const uint8_t *>(term) + at, sizeof right);
            left = combine(left, right);
            std::memcpy(sum + at, &left, sizeof left);
        }
    };
    if (factor == 1) {
        each([](Vec a, Vec b) { return Counters::plus(a, b); });
    } else if (factor == minus_one) {
        each([](Vec a, Vec b) { return Counters::minus(a, b); });
    } else {
        each([factor](Vec a, Vec b) { return Counters::plus(a, Counters::times(b, factor)); });
    }
}

/// Sums whose blocks are computed in the lanes of `V`, a `Word` or a vector of them.
template <class Word, class V> struct Sums {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a scalar has one lane.
    static constexpr size_t width = sizeof(V) / sizeof(Word), words = block_bytes / sizeof(Word);
    /// A group is the blocks that share their vectors.
    static constexpr size_t group_bytes = width * block_bytes;
    static_assert(most_bytes % group_bytes == 0);

    template <size_t Bytes>
    MSB_INLINE static void add(Counter counter, uint8_t *sum, const void *term, Factor factor) {
        constexpr size_t step = sizeof(V) < 16 ? 16 : sizeof(V);
        if (counter == Counter::bits16) {
            add_multiple<WholeCounters<uint16_t, step>, Bytes>(sum, term, factor);
        } else if (counter == Counter::bits20) {
            add_multiple<PaddedCounters<step>, Bytes>(sum, term, factor);
        } else {
            add_multiple<WholeCounters<uint32_t, step>, Bytes>(sum, term, factor);
        }
    }

    static void merge(Format format, Sum &sum, const Sum &other, bool subtract) {
        for (size_t at = 0; at < format.bytes; at += group_bytes) {
            add<group_bytes>(format.counter, sum.bytes + at, other.bytes + at,
                             subtract ? minus_one : 1);
        }
    }

    static void save(Format format, const Sum &sum, uint8_t *out) {
        size_t at = 0;
        for (; at + group_bytes <= format.bytes; at += group_bytes) {
            reorder<true>(sum.bytes + at, out + at);
        }
        if (at == format.bytes) return;
        uint8_t last[group_bytes];
        reorder<true>(sum.bytes + at, last);
        std::memcpy(out + at, last, format.bytes - at);
    }

    static void load(Format format, Sum &sum, const uint8_t *saved) {
        size_t at = 0;
        for (; at + group_bytes <= format.bytes; at += group_bytes) {
            reorder<false>(saved + at, sum.bytes + at);
        }
        if (at == format.bytes) return;
        uint8_t last[group_bytes] = {};
        std::memcpy(last, saved + at, format.bytes - at);
        reorder<false>(last, sum.bytes + at);
    }

    static constexpr SumKernels kernels = {merge, save, load};

    /// Transposes a group in squares of 16 bytes a side, which are the cheap shuffles everywhere.
    /// Loads and stores move the squares.
    template <bool ToBlocks> MSB_INLINE static void reorder(const uint8_t *from, uint8_t *to) {
        if constexpr (width == 1) {
            std::memcpy(to, from, group_bytes);
        } else {
            constexpr size_t side = 16 / sizeof(Word);
#pragma GCC unroll 4
            for (size_t w = 0; w < words; w += side) {
#pragma GCC unroll 4
                for (size_t lane = 0; lane < width; lane += side) {
                    const auto place = [=](bool in_blocks, size_t i) {
                        return sizeof(Word) *
                               (in_blocks ? (lane + i) * words + w : (w + i) * width + lane);
                    };
                    Vector<Word, 16> rows[side];
#pragma GCC unroll 4
                    for (size_t i = 0; i < side; ++i) {
                        std::memcpy(&rows[i], from + place(!ToBlocks, i), 16);
                    }
                    expand::transpose<side, side>(rows);
#pragma GCC unroll 4
                    for (size_t i = 0; i < side; ++i) {
                        std::memcpy(to + place(ToBlocks, i), &rows[i], 16);
                    }
                }
            }
        }
    }
};

} // namespace
} // namespace msb::lthash
