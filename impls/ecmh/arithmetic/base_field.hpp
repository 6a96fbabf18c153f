// GF(2^m) in a polynomial basis.
//
// An element fills whole words: it is reduced modulo f z^slack, which has degree 64 W, and not
// modulo f. So reduction moves whole words and masks nothing, and an element has several forms.
// `canonical` picks the one below z^m.
#pragma once

#include "ecmh/arithmetic/lanes.hpp"

namespace msb::ecmh {

template <class Lanes, size_t Id> class BaseField {
  public:
    static constexpr FieldSpec spec = fields[Id];
    static constexpr int W = spec.base_words;

    using Word = typename Lanes::Word;
    using Wide = typename Lanes::Wide;
    template <int N> using Words = Terms<Lanes, Word, N>;
    using Element = Words<W>;
    /// The coefficients of z^(64 i) in a product. Sums of these share the work of finishing them.
    using Product = Terms<Lanes, Wide, 2 * W - 1>;

    /// Only the shortest products are cheap enough for a call to matter.
    static constexpr bool inlined = W == 2 && Lanes::hardware;

    MSB_INLINE static Element splat(const uint64_t *words) {
        Element a;
        MSB_UNROLL for (int i = 0; i < W; ++i) a[i] = Lanes::splat(words[i]);
        return a;
    }
    MSB_INLINE static Element load(const uint64_t *words, size_t stride = 1) {
        Element a;
        MSB_UNROLL for (int i = 0; i < W; ++i) a[i] = Lanes::load(words + i * stride);
        return a;
    }
    /// Stores lane 0.
    MSB_INLINE static void store(uint64_t *words, const Element &a) {
        MSB_UNROLL for (int i = 0; i < W; ++i) words[i] = Lanes::first(a[i]);
    }
    MSB_INLINE static Element one() { return {{Lanes::splat(1)}}; }

    /// Drops the bits from z^m up.
    MSB_INLINE static Element truncated(Element a) {
        a[W - 1] &= Lanes::splat(~uint64_t{0} >> slack);
        return a;
    }

    MSB_INLINE static Element canonical(Element a) {
        for (int fold = 0; fold < folds; ++fold) {
            const Word excess = a[W - 1] >> (64 - slack);
            a = truncated(a);
            MSB_UNROLL for (int t = 0; t < spec.tap_count; ++t) {
                add_shifted(a, excess, spec.taps[t]);
            }
        }
        return a;
    }

    /// A form that fits the input of a linear map.
    MSB_INLINE static Element for_map(const Element &a) {
        if constexpr (spec.map_bits == 64 * W) return a;
        return canonical(a);
    }

    /// Zero in the lanes where `a` is.
    MSB_INLINE static Word any_bit(const Element &a) {
        const Element reduced = canonical(a);
        Word bits = reduced[0];
        MSB_UNROLL for (int i = 1; i < W; ++i) bits |= reduced[i];
        return bits;
    }

    /// A word whose parity is the inner product of `a` and `form` over GF(2).
    MSB_INLINE static Word dot(const Element &a, const Element &form) {
        Word sum = a[0] & form[0];
        MSB_UNROLL for (int i = 1; i < W; ++i) sum ^= a[i] & form[i];
        return sum;
    }

    MSB_INLINE static Element times_z(const Element &a) { return reduce(shifted(a, 1)); }
    /// D = z^2 + z + 1
    MSB_INLINE static Element times_d(const Element &a) {
        return reduce(shifted(a, 2) ^ shifted(a, 1)) ^ a;
    }

    MSB_INLINE static Product product(const Element &a, const Element &b) {
        return karatsuba<W>(a.at, b.at);
    }
    MSB_INLINE static Words<2 * W> words_of(const Product &product) {
        Words<2 * W> r{};
        MSB_UNROLL for (int i = 0; i < 2 * W - 1; ++i) {
            r[i] ^= Lanes::low(product[i]);
            r[i + 1] = Lanes::high(product[i]);
        }
        return r;
    }
    MSB_INLINE static Words<2 * W> words_of_square(const Element &a) {
        Words<2 * W> r;
        MSB_UNROLL for (int i = 0; i < W; ++i) Lanes::square(a[i], r[2 * i], r[2 * i + 1]);
        return r;
    }

    /// Folds the words from W up into the rest. The highest bit of `r` must be zero, as it is in a
    /// product.
    template <int N> MSB_INLINE static Element reduce(Words<N> r) {
        MSB_UNROLL for (int i = N - 1; i >= W; --i) {
            for (int fold = 0; fold < folds; ++fold) {
                const Word excess = r[i];
                r[i] = Word{};
                if constexpr (reduces_by_product && N == 2 * W) {
                    const Wide folded = Lanes::multiply(excess, Lanes::splat(tail()));
                    r[i - W] ^= Lanes::low(folded);
                    r[i - W + 1] ^= Lanes::high(folded);
                } else {
                    MSB_UNROLL for (int t = 0; t < spec.tap_count; ++t) {
                        add_shifted(r, excess, 64 * (i - W) + slack + spec.taps[t], i == N - 1);
                    }
                }
            }
        }
        Element a;
        MSB_UNROLL for (int i = 0; i < W; ++i) a[i] = r[i];
        return a;
    }

    MSB_INLINE static Element multiply(const Element &a, const Element &b) {
        if constexpr (inlined) return reduce(words_of(product(a, b)));
        return call_multiply(a, b);
    }
    MSB_INLINE static Element square(const Element &a) {
        if constexpr (inlined) return reduce(words_of_square(a));
        return call_square(a);
    }

  private:
    static constexpr int slack = 64 * W - spec.m;
    /// A fold lowers the degree by m - taps[0], which clears a word at once in all but toy fields.
    static constexpr int folds = 63 / (spec.m - spec.taps[0]) + 1;
    /// One product replaces a pentanomial's eight shifts. Vector code is short of multipliers, and
    /// keeps the shifts.
    static constexpr bool reduces_by_product =
        Lanes::hardware && Lanes::count == 1 && spec.tap_count == 4 && slack + spec.taps[0] < 64;

    /// z^(64 W) modulo f z^slack
    static consteval uint64_t tail() {
        uint64_t bits = 0;
        for (int t = 0; t < spec.tap_count; ++t) bits |= uint64_t{1} << (slack + spec.taps[t]);
        return bits;
    }

    /// r += word z^bit, which must fit.
    template <int N>
    MSB_INLINE static void add_shifted(Words<N> &r, Word word, int bit, bool top_is_zero = false) {
        const int index = bit / 64;
        const int shift = bit % 64;
        r[index] ^= word << shift;
        if (shift > (top_is_zero ? 1 : 0) && index + 1 < N) r[index + 1] ^= word >> (64 - shift);
    }

    MSB_INLINE static Words<W + 1> shifted(const Element &a, int shift) {
        Words<W + 1> r;
        r[0] = a[0] << shift;
        MSB_UNROLL for (int i = 1; i < W; ++i) r[i] = a[i] << shift | a[i - 1] >> (64 - shift);
        r[W] = a[W - 1] >> (64 - shift);
        return r;
    }

    /// For odd N the low and middle products share a term, which the compiler computes once. That
    /// makes 3, 6, 9, 14, 23 and 36 word products for 2, 3, 4, 5, 7 and 9 words.
    template <int N>
    MSB_INLINE static Terms<Lanes, Wide, 2 * N - 1> karatsuba(const Word *a, const Word *b) {
        if constexpr (N == 1) {
            return {{Lanes::multiply(a[0], b[0])}};
        } else {
            constexpr int half = (N + 1) / 2;
            constexpr int rest = N - half;
            Word a_sum[half], b_sum[half];
            MSB_UNROLL for (int i = 0; i < half; ++i) {
                a_sum[i] = i < rest ? a[i] ^ a[half + i] : a[i];
                b_sum[i] = i < rest ? b[i] ^ b[half + i] : b[i];
            }
            const auto low = karatsuba<half>(a, b);
            const auto high = karatsuba<rest>(a + half, b + half);
            const auto middle = karatsuba<half>(a_sum, b_sum) ^ low;

            Terms<Lanes, Wide, 2 * N - 1> r{};
            MSB_UNROLL for (int i = 0; i < 2 * half - 1; ++i) {
                r[i] = r[i] ^ low[i];
                r[half + i] = r[half + i] ^ middle[i];
            }
            MSB_UNROLL for (int i = 0; i < 2 * rest - 1; ++i) {
                r[half + i] = r[half + i] ^ high[i];
                r[2 * half + i] = r[2 * half + i] ^ high[i];
            }
            return r;
        }
    }

    [[gnu::noinline]] static Element call_multiply(const Element &a, const Element &b) {
        return reduce(words_of(product(a, b)));
    }
    [[gnu::noinline]] static Element call_square(const Element &a) {
        return reduce(words_of_square(a));
    }
};

} // namespace msb::ecmh
