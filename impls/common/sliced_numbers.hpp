// Big-number arithmetic on one number in each lane: vector i holds digit i of them all, least
// significant first. No branch or address depends on the numbers.
//
// A number is *normal* if every digit is below 2^digit_bits. A sum of products is kept as
// *columns*, whose spare bits put carries off.
//
// A multiplier, such as ifma::Multiplier, has:
//   Vec                   A vector of 64-bit lanes.
//   digit_bits
//   max_digits            The most for which no column of a product and its reduction wraps.
//   spare_bits            How far an operand's digits may exceed digit_bits.
//   add_low(sum, a, b)    sum plus the part of a b that stays in its column.
//   add_high(sum, a, b)   sum plus the part that belongs in the next, if `splits`.
//   times_stored(a, b)    a b with b read from memory, if not `splits`.
//   add(sum, term)        An addition that the compiler cannot regroup, if not `splits`.
//
// All of this is in an unnamed namespace, so that it cannot be linked into a path for another CPU.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace msb {
namespace {

/// Work is done in square tiles of `Tile` digits a side, so every length is a multiple of `Tile`.
template <class Multiplier, size_t Tile> class SlicedNumbers {
  public:
    using Vec = typename Multiplier::Vec;
    static constexpr size_t digit_bits = Multiplier::digit_bits;
    static constexpr uint64_t digit_mask = (uint64_t{1} << digit_bits) - 1;

    /// From `count` 64-bit words, word w of lane i being at words[w * stride + i].
    static void from_words(Vec *out, size_t digits, const uint64_t *words, size_t count,
                           size_t stride) {
        for (size_t i = 0; i < digits; ++i) out[i] = digit_of_words(i, words, count, stride);
    }

    /// The same, unrolled.
    template <size_t Digits, size_t Count, size_t Stride>
    static void from_words(Vec *__restrict out, const uint64_t *words) {
#pragma GCC unroll 128
        for (size_t i = 0; i < Digits; ++i) out[i] = digit_of_words(i, words, Count, Stride);
    }

    /// The low `Count` 64-bit words of the number that the columns stand for.
    template <size_t Count> static void to_words(Vec *words, const Vec *columns) {
        Vec carry{}, word{};
#pragma GCC unroll 128
        for (size_t i = 0; i < (64 * Count + digit_bits - 1) / digit_bits; ++i) {
            const size_t shift = i * digit_bits % 64;
            carry += columns[i];
            const Vec digit = carry & digit_mask;
            carry >>= digit_bits;
            word |= digit << shift;
            if (shift + digit_bits < 64) continue;
            words[i * digit_bits / 64] = word;
            word = digit >> (64 - shift);
        }
    }

    /// Makes columns normal, and returns the carry out of the last. `out` may be `columns`.
    static Vec normalize(Vec *out, const Vec *columns, size_t digits) {
        Vec carry{};
        for (size_t i = 0; i < digits; ++i) {
            carry += columns[i];
            out[i] = carry & digit_mask;
            carry >>= digit_bits;
        }
        return carry;
    }

    /// The vectors of scratch space that `multiply` and `montgomery_reduce` need.
    static constexpr size_t scratch_size(size_t digits) {
        return splittable(digits) ? 2 * digits : 0;
    }

    /// Sets 2 `digits` columns to a b. A digit of `a` is a vector, or one word for all lanes.
    template <class Digit>
    static void multiply(Vec *columns, const Digit *a, const Vec *b, size_t digits, Vec *scratch,
                         size_t spare_bits = Multiplier::spare_bits) {
        if (spare_bits == 0 || !splittable(digits)) {
            for (size_t i = 0; i < 2 * digits; ++i) columns[i] = Vec{};
            return add_product(columns, a, digits, b, digits);
        }
        karatsuba(columns, a, b, digits, scratch,
                  [=](Vec *out, const Digit *x, const Vec *y, Vec *rest, size_t bits_used) {
                      multiply(out, x, y, digits / 2, rest, spare_bits - bits_used);
                  });
    }

    /// The same for a length that is known when compiling, which is faster and takes more code.
    template <size_t Digits, size_t SpareBits = Multiplier::spare_bits>
    [[gnu::noinline]] static void multiply(Vec *__restrict columns, const Vec *a, const Vec *b,
                                           Vec *__restrict scratch) {
        if constexpr (SpareBits != 0 && splittable(Digits)) {
            karatsuba(columns, a, b, Digits, scratch,
                      [](Vec *out, const Vec *x, const Vec *y, Vec *rest, size_t) {
                          multiply<Digits / 2, SpareBits - 1>(out, x, y, rest);
                      });
        } else if constexpr (!Multiplier::splits && Digits <= 14) {
            scan_columns<Digits>(columns, a, b);
        } else {
            multiply(columns, a, b, Digits, scratch, SpareBits);
        }
    }

    /// Montgomery's reduction of 2 `digits` columns, which it overwrites. With R = 2^(digit_bits
    /// digits) and `inverse` = -1/p mod 2^digit_bits, `out` is normal, congruent to columns / R,
    /// and below columns / R + p.
    static void montgomery_reduce(Vec *out, Vec *columns, const uint64_t *p, uint64_t inverse,
                                  size_t digits, Vec *scratch) {
        clear_low(out, columns, p, inverse, digits, scratch);
        normalize(out, columns + digits, digits);
    }

    /// What `fold` gives for a modulus of this size is below 2 to this power.
    static constexpr size_t folded_bits(size_t bits) {
        return digit_bits * (bits / digit_bits - 1) + 65;
    }

    /// Reduces 2 `Digits` columns, which it overwrites, modulo 2^Bits - Gap. They are the product
    /// of a number below 2^folded_bits and one below 2^Bits. `out` is normal and below
    /// 2^folded_bits.
    template <size_t Bits, uint64_t Gap, size_t Digits> static void fold(Vec *out, Vec *columns) {
        constexpr size_t edge = Bits / digit_bits, shift = Bits % digit_bits;
        constexpr size_t high_digits = (folded_bits(Bits) + digit_bits - 1) / digit_bits;
        static_assert(high_digits <= Digits && edge + high_digits < 2 * Digits);
        static_assert(high_digits + Multiplier::splits == edge + 2 && Gap <= digit_mask);
        static_assert(folded_bits(Bits) - Bits + 2 * std::bit_width(Gap) < 63);
        constexpr uint64_t below_edge = (uint64_t{1} << shift) - 1;

        // The high part starts `shift` bits into a column. Each of its digits is cut from two
        // columns and made normal, and then counts Gap times in the low part.
        const Vec gap = Vec{} + Gap;
        Vec here = columns[edge], carry{}, spill{};
        const auto with_next_digit = [&](Vec low, size_t i) {
            const Vec above = columns[edge + i + 1];
            carry += (here >> shift) + ((above & below_edge) << (digit_bits - shift));
            here = above;
            const Vec digit = carry & digit_mask;
            carry >>= digit_bits;
            low = Multiplier::add_low(low + spill, digit, gap);
            if constexpr (Multiplier::splits) spill = Multiplier::add_high(Vec{}, digit, gap);
            return low;
        };
        for (size_t i = 0; i < edge; ++i) columns[i] = with_next_digit(columns[i], i);
        const Vec at_edge = with_next_digit(columns[edge] & below_edge, edge);
        const Vec past_edge = Multiplier::splits ? spill : with_next_digit(Vec{}, edge + 1);

        // What lies past the edge again fits a lane, even times Gap. The carries of the columns
        // below it stay in the result, which saves a third pass and sets its bound.
        columns[0] += ((at_edge >> shift) + (past_edge << (digit_bits - shift))) * Gap;
        columns[edge] = at_edge & below_edge;
        for (size_t i = edge + 1; i < Digits; ++i) columns[i] = Vec{};
        normalize(out, columns, Digits);
    }

  private:
    static constexpr size_t tile_columns = 2 * Tile - (Multiplier::splits ? 0 : 1);

    /// Below the threshold, the additions of Karatsuba's method cost more than it saves.
    static constexpr bool splittable(size_t digits) {
        return Multiplier::spare_bits != 0 && digits >= 24 && digits % (2 * Tile) == 0;
    }

    [[gnu::always_inline]] static Vec digit_of_words(size_t i, const uint64_t *words, size_t count,
                                                     size_t stride) {
        const auto word = [&](size_t w) {
            Vec loaded{};
            if (w < count) __builtin_memcpy(&loaded, words + w * stride, sizeof loaded);
            return loaded;
        };
        const size_t w = i * digit_bits / 64, shift = i * digit_bits % 64;
        Vec digit = word(w) >> shift;
        if (shift + digit_bits > 64) digit |= word(w + 1) << (64 - shift);
        return digit & digit_mask;
    }

    /// Karatsuba's method on the digits as coefficients, with no carries, where `halves` multiplies
    /// numbers of half the length. The middle product may wrap, but each column ends up equal to
    /// the schoolbook one mod 2^64, and that one fits.
    template <class Digit, class Halves>
    [[gnu::always_inline]] static void karatsuba(Vec *__restrict columns, const Digit *a,
                                                 const Vec *b, size_t digits,
                                                 Vec *__restrict scratch, Halves halves) {
        const size_t half = digits / 2;
        auto *a_sum = reinterpret_cast<Digit *>(columns);
        Vec *b_sum = columns + half, *middle = scratch;
        for (size_t i = 0; i < half; ++i) {
            a_sum[i] = a[i] + a[half + i];
            b_sum[i] = b[i] + b[half + i];
        }
        halves(middle, a_sum, b_sum, scratch + digits, 1);
        halves(columns, a, b, scratch + digits, 0);
        halves(columns + digits, a + half, b + half, scratch + digits, 0);
        for (size_t i = 0; i < half; ++i) {
            const Vec shared = columns[half + i] - columns[digits + i];
            columns[half + i] = middle[i] - columns[i] + shared;
            columns[digits + i] = middle[half + i] - columns[digits + half + i] - shared;
        }
    }

    /// A whole product, one column after another. All of b stays in registers, so each product
    /// takes one load, and each column one store.
    template <size_t Digits>
    [[gnu::noinline]] static void scan_columns(Vec *columns, const Vec *a, const Vec *b) {
        Vec held[Digits];
#pragma GCC unroll 16
        for (size_t j = 0; j < Digits; ++j) held[j] = b[j];
#pragma GCC unroll 32
        for (size_t k = 0; k < 2 * Digits; ++k) {
            const size_t first = k < Digits ? 0 : k - Digits + 1;
            Vec sum{};
#pragma GCC unroll 16
            for (size_t j = 0; j < Digits; ++j) {
                if (j < first || j > k) continue;
                const Vec product = Multiplier::times_stored(held[j], a[k - j]);
                sum = j == first ? product : Multiplier::add(sum, product);
            }
            columns[k] = sum;
        }
    }

    /// Adds digit times b to the columns from sum[0] on, but for the low part of the first `skip`.
    template <size_t Skip, class Digit>
    [[gnu::always_inline]] static void add_row(Vec *sum, Vec digit, const Digit *b) {
#pragma GCC unroll 10
        for (size_t j = Skip; j < Tile; ++j) {
            sum[j] = Multiplier::add_low(sum[j], digit, Vec{} + b[j]);
        }
        if constexpr (Multiplier::splits) {
#pragma GCC unroll 10
            for (size_t j = 0; j < Tile; ++j) {
                sum[j + 1] = Multiplier::add_high(sum[j + 1], digit, Vec{} + b[j]);
            }
        }
    }

    /// Adds a b to the columns, where b has `Tile` digits. They stay in registers, beside a window
    /// of columns that slides along a.
    template <class Digit>
    [[gnu::noinline]] static void add_strip(Vec *columns, const Digit *a, size_t a_digits,
                                            const Vec *b) {
        constexpr size_t open = tile_columns - Tile;
        Vec held[Tile], sum[2 * Tile] = {};
#pragma GCC unroll 10
        for (size_t j = 0; j < Tile; ++j) held[j] = b[j];
        for (size_t first = 0; first < a_digits; first += Tile) {
#pragma GCC unroll 10
            for (size_t i = 0; i < Tile; ++i) {
                sum[open + i] = Vec{};
                add_row<0>(sum + i, Vec{} + a[first + i], held);
                columns[first + i] += sum[i];
            }
#pragma GCC unroll 10
            for (size_t j = 0; j < open; ++j) sum[j] = sum[Tile + j];
        }
#pragma GCC unroll 10
        for (size_t j = 0; j < open; ++j) columns[a_digits + j] += sum[j];
    }

    template <class Digit>
    static void add_product(Vec *columns, const Digit *a, size_t a_digits, const Vec *b,
                            size_t b_digits) {
        for (size_t j = 0; j < b_digits; j += Tile) add_strip(columns + j, a, a_digits, b + j);
    }

    /// Adds q times the first `digits` digits of p, for the q that makes the first `digits` columns
    /// a multiple of their weight, and carries that multiple on. Those columns are left undefined.
    static void clear_low(Vec *q, Vec *columns, const uint64_t *p, uint64_t inverse, size_t digits,
                          Vec *scratch) {
        const size_t half = digits / 2;
        if (digits % (2 * Tile) != 0 || !splittable(half)) {
            for (size_t j = 0; j < digits; j += Tile) {
                clear_tile(q + j, columns + j, p, inverse);
                add_strip(columns + j + Tile, p + Tile, digits - Tile, q + j);
            }
            return;
        }
        // Half of q depends on the low half of p alone, which leaves a plain product with the rest.
        for (size_t j = 0; j < digits; j += half) {
            clear_low(q + j, columns + j, p, inverse, half, scratch);
            multiply(scratch, p + half, q + j, half, scratch + digits);
            for (size_t i = 0; i < digits; ++i) columns[j + half + i] += scratch[i];
        }
    }

    /// clear_low for one tile, where each digit of q waits for the one before.
    [[gnu::noinline]] static void clear_tile(Vec *__restrict q, Vec *columns, const uint64_t *p,
                                             uint64_t inverse) {
        Vec sum[2 * Tile];
#pragma GCC unroll 20
        for (size_t i = 0; i < 2 * Tile; ++i) sum[i] = columns[i];
#pragma GCC unroll 10
        for (size_t i = 0; i < Tile; ++i) {
            q[i] = Multiplier::add_low(Vec{}, sum[i], Vec{} + inverse);
            if constexpr (Multiplier::splits) {
                // The low part of q p[0] would only round this column up to a multiple.
                sum[i + 1] += (sum[i] + digit_mask) >> digit_bits;
                add_row<1>(sum + i, q[i], p);
            } else {
                q[i] &= digit_mask;
                add_row<0>(sum + i, q[i], p);
                sum[i + 1] += sum[i] >> digit_bits;
            }
        }
#pragma GCC unroll 10
        for (size_t i = Tile; i < 2 * Tile; ++i) columns[i] = sum[i];
    }
};

} // namespace
} // namespace msb
