// A base field with an element in each lane: Word i holds word i of every element.
#pragma once

#include "ecmh/arithmetic/polynomial.hpp"

namespace msb::ecmh {

template <class Lanes, size_t Id> class SlicedField {
  public:
    static constexpr FieldSpec spec = fields[Id];
    static constexpr int W = spec.base_words;

    using Word = typename Lanes::Word;
    using Wide = typename Lanes::Wide;
    template <int N> using Words = Terms<Lanes, Word, N>;
    using Element = Words<W>;
    using Product = Terms<Lanes, Wide, 2 * W - 1>;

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
    MSB_INLINE static void store(uint64_t *words, const Element &a) {
        MSB_UNROLL for (int i = 0; i < W; ++i) words[i] = Lanes::first(a[i]);
    }
    MSB_INLINE static Element one() { return {{Lanes::splat(1)}}; }

    MSB_INLINE static Element truncated(Element a) {
        a[W - 1] = a[W - 1] & Lanes::splat(M::top_mask);
        return a;
    }
    MSB_INLINE static Element canonical(Element a) {
        for (int fold = 0; fold < M::folds; ++fold) {
            const Word excess = a[W - 1] >> (64 - M::slack);
            a = truncated(a);
            MSB_UNROLL for (int t = 0; t < spec.tap_count; ++t) {
                add_shifted(a, excess, spec.taps[t], M::slack);
            }
        }
        return a;
    }

    MSB_INLINE static Word any_bit(const Element &a) {
        const Element reduced = canonical(a);
        Word bits = reduced[0];
        MSB_UNROLL for (int i = 1; i < W; ++i) bits = bits | reduced[i];
        return bits;
    }
    MSB_INLINE static Word dot(const Element &a, const Element &form) {
        Word sum = a[0] & form[0];
        MSB_UNROLL for (int i = 1; i < W; ++i) sum ^= a[i] & form[i];
        return sum;
    }

    MSB_INLINE static Element times_z(const Element &a) { return reduce<1>(shifted(a, 1)); }
    MSB_INLINE static Element times_d(const Element &a) {
        return reduce<2>(shifted(a, 2) ^ shifted(a, 1)) ^ a;
    }

    MSB_INLINE static Product product(const Element &a, const Element &b) {
        return karatsuba<Lanes, Leaf, 1, W>(a.at, b.at);
    }
    MSB_INLINE static Words<2 * W> unreduced(const Product &product) {
        Words<2 * W> r{};
        MSB_UNROLL for (int i = 0; i < 2 * W - 1; ++i) {
            r[i] ^= Lanes::low(product[i]);
            r[i + 1] = Lanes::high(product[i]);
        }
        return r;
    }
    MSB_INLINE static Words<2 * W> unreduced_square(const Element &a) {
        Words<2 * W> r;
        MSB_UNROLL for (int i = 0; i < W; ++i) Lanes::square(a[i], r[2 * i], r[2 * i + 1]);
        return r;
    }

    /// Folds the words from W up into the rest. The last has only `TopBits` bits.
    template <int TopBits = 63, int N> MSB_INLINE static Element reduce(Words<N> r) {
        if constexpr (M::folds > 1) {
            for (int fold = 0; fold < M::folds; ++fold) {
                const Word excess = r[1];
                r[1] = Word{};
                for (int t = 0; t < spec.tap_count; ++t)
                    add_shifted(r, excess, M::slack + spec.taps[t], 64);
            }
        } else {
            // Word i takes only from words above it, which are complete by then. Taking from two
            // at once is one funnel shift where the CPU has that.
            MSB_UNROLL for (int i = N - 2; i >= 0; --i) {
                MSB_UNROLL for (int t = 0; t < spec.tap_count; ++t) {
                    const int from = i + W - (M::slack + spec.taps[t]) / 64;
                    const int shift = (M::slack + spec.taps[t]) % 64;
                    Word part = from >= W && from < N ? r[from] << shift : Word{};
                    if (from > W && from <= N && shift + (from == N ? TopBits : 64) > 64) {
                        part = part | r[from - 1] >> (64 - shift);
                    }
                    r[i] ^= part;
                }
            }
        }
        Element a;
        MSB_UNROLL for (int i = 0; i < W; ++i) a[i] = r[i];
        return a;
    }

  private:
    using M = Modulus<Id>;

    struct Leaf {
        static constexpr int words = 1;
        template <int>
        MSB_INLINE static Terms<Lanes, Wide, 1> multiply(const Word *a, const Word *b) {
            return {{Lanes::multiply(a[0], b[0])}};
        }
    };

    /// r += word z^bit, for a word of at most `width` bits. The sum must fit.
    template <int N>
    MSB_INLINE static void add_shifted(Words<N> &r, const Word &word, int bit, int width) {
        const int index = bit / 64;
        const int shift = bit % 64;
        r[index] ^= word << shift;
        if (shift + width > 64 && index + 1 < N) r[index + 1] ^= word >> (64 - shift);
    }

    MSB_INLINE static Words<W + 1> shifted(const Element &a, int shift) {
        Words<W + 1> r;
        r[0] = a[0] << shift;
        MSB_UNROLL for (int i = 1; i < W; ++i) r[i] = a[i] << shift | a[i - 1] >> (64 - shift);
        r[W] = a[W - 1] >> (64 - shift);
        return r;
    }
};

} // namespace msb::ecmh
