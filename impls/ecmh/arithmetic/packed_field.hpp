// A base field with one element in 128-bit registers, two words to each.
#pragma once

#include "ecmh/arithmetic/polynomial.hpp"

namespace msb::ecmh {

/// The lane type that goes with PackedField. `Self` derives from it, and provides
/// multiply<I, J>(a, b): the carry-less product of word I of a and word J of b.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only static members
template <class Self> struct PackedLane {
    using Word = U64x2;
    using Wide = U64x2;
    static constexpr size_t count = 1;
    static constexpr bool packed = true;
    static constexpr bool hardware = true;

    MSB_INLINE static Word splat(uint64_t value) { return Word{value, 0}; }
    MSB_INLINE static Word load(const uint64_t *words) { return splat(*words); }
    MSB_INLINE static uint64_t first(Word word) { return word[0]; }
    MSB_INLINE static Word parity(Word word) { return Word{} | parity_mask(word[0] ^ word[1]); }
};

template <class Lanes, size_t Id> class PackedField {
  public:
    static constexpr FieldSpec spec = fields[Id];
    static constexpr int W = spec.base_words;
    static constexpr int pairs = (W + 1) / 2;

    using Word = U64x2;
    template <int N> using Words = Terms<Lanes, Word, N>;
    /// If W is odd, the last word is zero.
    using Element = Words<pairs>;
    using Product = Words<2 * W - 1>;
    /// Term i is a multiple of z^(64 i), so neighbours overlap by a word. Adding to a term needs no
    /// shuffle, and only what is finally read gets aligned.
    using Overlapping = Words<2 * W + 1>;

    MSB_INLINE static Element load(const uint64_t *words, size_t = 1) {
        Element a;
        MSB_UNROLL for (int i = 0; i < W / 2; ++i) std::memcpy(&a[i], words + 2 * i, sizeof(Word));
        if constexpr (W % 2 == 1) a[pairs - 1] = Word{words[W - 1], 0};
        return a;
    }
    MSB_INLINE static Element splat(const uint64_t *words) { return load(words); }
    MSB_INLINE static void store(uint64_t *words, const Element &a) {
        MSB_UNROLL for (int i = 0; i < W / 2; ++i) std::memcpy(words + 2 * i, &a[i], sizeof(Word));
        if constexpr (W % 2 == 1) words[W - 1] = a[pairs - 1][0];
    }
    MSB_INLINE static Element one() { return {{Word{1, 0}}}; }

    MSB_INLINE static Element truncated(Element a) {
        a[pairs - 1] &= W % 2 == 1 ? Word{M::top_mask, 0} : Word{~uint64_t{0}, M::top_mask};
        return a;
    }
    MSB_INLINE static Element canonical(Element a) {
        for (int fold = 0; fold < M::folds; ++fold) {
            const Word excess =
                (W % 2 == 1 ? a[pairs - 1] : upper(a[pairs - 1])) >> (64 - M::slack);
            Overlapping r{};
            MSB_UNROLL for (int t = 0; t < spec.tap_count; ++t) {
                add_shifted(r, excess, spec.taps[t], M::slack);
            }
            a = truncated(a) ^ lowest(r);
        }
        return a;
    }

    MSB_INLINE static Word any_bit(const Element &a) {
        const Element reduced = canonical(a);
        Word bits = reduced[0];
        MSB_UNROLL for (int i = 1; i < pairs; ++i) bits |= reduced[i];
        return bits | upper(bits);
    }
    MSB_INLINE static Word dot(const Element &a, const Element &form) {
        Word sum = a[0] & form[0];
        MSB_UNROLL for (int i = 1; i < pairs; ++i) sum ^= a[i] & form[i];
        return sum;
    }

    MSB_INLINE static Element times_z(const Element &a) { return reduce<W + 1>(shifted(a, 1)); }
    MSB_INLINE static Element times_d(const Element &a) {
        return reduce<W + 1>(shifted(a, 2) ^ shifted(a, 1)) ^ a;
    }

    MSB_INLINE static Product product(const Element &a, const Element &b) {
        return karatsuba<Lanes, Leaf, 2, W>(a.at, b.at);
    }
    MSB_INLINE static Overlapping unreduced(const Product &product) {
        Overlapping r{};
        MSB_UNROLL for (int i = 0; i < 2 * W - 1; ++i) r[i] = product[i];
        return r;
    }
    MSB_INLINE static Overlapping unreduced_square(const Element &a) {
        Overlapping r{};
        MSB_UNROLL for (int i = 0; i < W; ++i) r[2 * i] = times(a.at, i, a.at, i);
        return r;
    }

    /// Folds words W to N - 1 into the rest, two at a time. The highest bit must be zero, as it is
    /// in a product.
    template <int N = 2 * W> MSB_INLINE static Element reduce(Overlapping r) {
        MSB_UNROLL for (int i = W + (N - 1 - W) / 2 * 2; i >= W; i -= 2) {
            for (int fold = 0; fold < M::folds; ++fold) {
                Word excess = pair_at(r, i);
                if constexpr (M::folds > 1) r = {{lowest(r)[0]}};
                if (i + 1 < N) excess ^= upper(falls_one_word(excess, i + 2 == N ? 63 : 64));
                if constexpr (folds_by_product && N == 2 * W) {
                    r[i - W] ^= Lanes::template multiply<0, 0>(excess, Word{tail(), 0});
                    if (i + 1 == N) continue;
                    r[i - W + 1] ^= Lanes::template multiply<1, 0>(excess, Word{tail(), 0});
                } else {
                    MSB_UNROLL for (int t = 0; t < spec.tap_count; ++t) {
                        add_shifted(r, excess, 64 * (i - W) + M::slack + spec.taps[t], 64);
                    }
                }
            }
        }
        return lowest(r);
    }

  private:
    using M = Modulus<Id>;

    /// One product replaces a pentanomial's eight shifts.
    static constexpr bool folds_by_product = spec.tap_count == 4 && M::slack + spec.taps[0] < 64;

    /// z^(64 W) modulo f z^slack
    static consteval uint64_t tail() {
        uint64_t bits = 0;
        for (int t = 0; t < spec.tap_count; ++t) bits |= uint64_t{1} << (M::slack + spec.taps[t]);
        return bits;
    }

    MSB_INLINE static Word times(const Word *a, int i, const Word *b, int j) {
        const Word x = a[i / 2], y = b[j / 2];
        if (i % 2 == 0 && j % 2 == 0) return Lanes::template multiply<0, 0>(x, y);
        if (i % 2 == 0) return Lanes::template multiply<0, 1>(x, y);
        if (j % 2 == 0) return Lanes::template multiply<1, 0>(x, y);
        return Lanes::template multiply<1, 1>(x, y);
    }

    /// Within a register, Karatsuba would spend more on shuffles than it saves on products.
    struct Leaf {
        static constexpr int words = 3;
        template <int N> MSB_INLINE static Words<2 * N - 1> multiply(const Word *a, const Word *b) {
            Words<2 * N - 1> r{};
            MSB_UNROLL for (int i = 0; i < N; ++i) {
                MSB_UNROLL for (int j = 0; j < N; ++j) r[i + j] ^= times(a, i, b, j);
            }
            return r;
        }
    };

    MSB_INLINE static Word upper(Word word) { return __builtin_shufflevector(word, Word{}, 1, 2); }

    /// Words i and i + 1 of the sum.
    MSB_INLINE static Word pair_at(const Overlapping &r, int i) {
        return r[i] ^ __builtin_shufflevector(i == 0 ? Word{} : r[i - 1], r[i + 1], 1, 2);
    }
    MSB_INLINE static Element lowest(const Overlapping &r) {
        Element a;
        MSB_UNROLL for (int i = 0; i < pairs; ++i) a[i] = pair_at(r, 2 * i);
        if constexpr (W % 2 == 1) {
            a[pairs - 1] &= Word{~uint64_t{0}, 0};
            // Else the halves are stored apart, and the next load of the whole has to wait for
            // both.
            MSB_OPAQUE(a[pairs - 1]);
        }
        return a;
    }

    /// r += pair z^bit, for words of at most `width` bits.
    MSB_INLINE static void add_shifted(Overlapping &r, Word pair, int bit, int width) {
        const int shift = bit % 64;
        r[bit / 64] ^= pair << shift;
        if (shift + width > 64) r[bit / 64 + 1] ^= pair >> (64 - shift);
    }

    /// The part of each word's fold that lands in the very next word down. The upper word's part
    /// must join the lower word before the two are folded together.
    MSB_INLINE static Word falls_one_word(Word pair, int width) {
        Overlapping r{};
        MSB_UNROLL for (int t = 0; t < spec.tap_count; ++t) {
            add_shifted(r, pair, M::slack + spec.taps[t], width);
        }
        return r[W - 1];
    }

    MSB_INLINE static Overlapping shifted(const Element &a, int shift) {
        Overlapping r{};
        MSB_UNROLL for (int i = 0; i < pairs; ++i) add_shifted(r, a[i], 128 * i + shift, 64);
        return r;
    }
};

} // namespace msb::ecmh
