// What both representations of a base field GF(2^m), sliced and packed, have in common.
//
// An element fills W whole words: it is reduced modulo f z^slack, which has degree 64 W, and not
// modulo f. So reduction moves whole words and masks nothing, and an element has several forms.
// Each representation provides:
//
//   Element, with ^ and & mask          Product, with ^: sums of these share one reduction
//   splat(words), load(words, stride)   store(words, a): of lane 0
//   one()                               times_z(a), times_d(a): by z and by D = z^2 + z + 1
//   product(a, b), unreduced(product), unreduced_square(a), reduce(unreduced)
//   canonical(a)    The form below z^m
//   truncated(a)    Without the bits from z^m up
//   any_bit(a)      A Word that is zero in the lanes where a is
//   dot(a, form)    A Word whose parity is the inner product over GF(2)
#pragma once

#include "ecmh/arithmetic/lanes.hpp"

namespace msb::ecmh {

template <size_t Id> struct Modulus {
    static constexpr FieldSpec spec = fields[Id];
    static constexpr int W = spec.base_words;
    static constexpr int slack = 64 * W - spec.m;
    /// The bits of the top word that lie below z^m.
    static constexpr uint64_t top_mask = ~uint64_t{0} >> slack;
    /// A fold lowers the degree by m - taps[0], which clears a word at once in all but toy fields.
    static constexpr int folds = 63 / (spec.m - spec.taps[0]) + 1;
};

/// The coefficients of z^(64 i) in a product of N words, held `Step` to a Word. Products of up to
/// `Leaf::words` words are left to `Leaf::multiply<N>`.
///
/// When the halves are unequal, the low and middle products share terms, which the compiler
/// computes once. With Step 1 that makes 3, 6, 9, 14, 23 and 36 products for 2, 3, 4, 5, 7 and 9.
template <class Lanes, class Leaf, int Step, int N>
MSB_INLINE Terms<Lanes, typename Lanes::Wide, 2 * N - 1> karatsuba(const typename Lanes::Word *a,
                                                                   const typename Lanes::Word *b) {
    if constexpr (N <= Leaf::words) {
        return Leaf::template multiply<N>(a, b);
    } else {
        constexpr int split = (N + 2 * Step - 1) / (2 * Step);
        constexpr int half = split * Step;
        constexpr int rest = N - half;
        typename Lanes::Word a_sum[split], b_sum[split];
        MSB_UNROLL for (int i = 0; i < split; ++i) {
            a_sum[i] = i * Step < rest ? a[i] ^ a[split + i] : a[i];
            b_sum[i] = i * Step < rest ? b[i] ^ b[split + i] : b[i];
        }
        const auto low = karatsuba<Lanes, Leaf, Step, half>(a, b);
        const auto high = karatsuba<Lanes, Leaf, Step, rest>(a + split, b + split);
        const auto middle = karatsuba<Lanes, Leaf, Step, half>(a_sum, b_sum) ^ low;

        Terms<Lanes, typename Lanes::Wide, 2 * N - 1> r{};
        MSB_UNROLL for (int i = 0; i < 2 * half - 1; ++i) {
            r[i] = r[i] ^ low[i];
            // The cross terms have N - 1 coefficients. Beyond those, everything cancels.
            if (i < N - 1) r[half + i] = r[half + i] ^ middle[i];
        }
        MSB_UNROLL for (int i = 0; i < 2 * rest - 1; ++i) {
            r[half + i] = r[half + i] ^ high[i];
            r[2 * half + i] = r[2 * half + i] ^ high[i];
        }
        return r;
    }
}

} // namespace msb::ecmh
