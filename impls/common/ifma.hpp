// Big-number arithmetic on AVX-512 IFMA, in digits of 52 bits, least significant first.
//
// Include it only in files built with -mavx512f -mavx512ifma. All of it is in an unnamed namespace,
// so none of it can be linked into a path for another CPU.
//
// A number is *normal* if every digit is below 2^52, as a multiplier's must be. A sum of products
// is kept as *columns*, whose spare 12 bits put carries off. With up to `max_digits` digits, a
// column takes fewer than 2^12 terms in a multiplication and a reduction together.
#pragma once

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

namespace msb::ifma {
namespace {

using Vec [[gnu::vector_size(64), gnu::may_alias]] = uint64_t;

constexpr size_t digit_bits = 52, max_digits = 1000;
constexpr uint64_t digit_mask = (uint64_t{1} << digit_bits) - 1;

/// sum + the low or high 52 bits of a b. Bits of a and b from 52 on are ignored.
[[gnu::always_inline]] inline Vec add_low(Vec sum, Vec a, Vec b) {
    return (Vec)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}
[[gnu::always_inline]] inline Vec add_high(Vec sum, Vec a, Vec b) {
    return (Vec)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

/// Eight numbers at once: vector i holds digit i of each. No branch or address depends on them.
///
/// Work is done in square tiles of `Tile` digits a side, so `digits` is a multiple of `Tile`. A
/// tile holds 3 Tile + 1 vectors in registers, which allows up to 10.
namespace sliced {

/// From `count` 64-bit words, word w of number i being at words[w * stride + i].
inline void from_words(Vec *out, size_t digits, const uint64_t *words, size_t count,
                       size_t stride) {
    const auto word = [&](size_t w) {
        return w < count ? (Vec)_mm512_loadu_si512(words + w * stride) : Vec{};
    };
    for (size_t i = 0; i < digits; ++i) {
        const size_t w = i * digit_bits / 64, shift = i * digit_bits % 64;
        Vec digit = word(w) >> shift;
        if (shift + digit_bits > 64) digit |= word(w + 1) << (64 - shift);
        out[i] = digit & digit_mask;
    }
}

/// Makes columns normal, and returns the carry out of the last. `out` may be `columns`.
inline Vec normalize(Vec *out, const Vec *columns, size_t digits) {
    Vec carry{};
    for (size_t i = 0; i < digits; ++i) {
        carry += columns[i];
        out[i] = carry & digit_mask;
        carry >>= digit_bits;
    }
    return carry;
}

/// Adds a times b to 2 Tile columns. A digit of `a` is a vector, or one word for all lanes.
template <size_t Tile, class Digit>
[[gnu::always_inline]] inline void add_tile(Vec *columns, const Digit *a, const Vec (&b)[Tile]) {
    Vec sum[2 * Tile];
#pragma GCC unroll 20
    for (size_t i = 0; i < 2 * Tile; ++i) sum[i] = columns[i];
#pragma GCC unroll 10
    for (size_t i = 0; i < Tile; ++i) {
        const Vec digit = Vec{} + a[i];
#pragma GCC unroll 10
        for (size_t j = 0; j < Tile; ++j) sum[i + j] = add_low(sum[i + j], digit, b[j]);
#pragma GCC unroll 10
        for (size_t j = 0; j < Tile; ++j) sum[i + j + 1] = add_high(sum[i + j + 1], digit, b[j]);
    }
#pragma GCC unroll 20
    for (size_t i = 0; i < 2 * Tile; ++i) columns[i] = sum[i];
}

/// Sets 2 `digits` columns to a times b.
template <size_t Tile> void multiply(Vec *columns, const Vec *a, const Vec *b, size_t digits) {
    for (size_t i = 0; i < 2 * digits; ++i) columns[i] = Vec{};
    for (size_t j = 0; j < digits; j += Tile) {
        Vec held[Tile];
#pragma GCC unroll 10
        for (size_t k = 0; k < Tile; ++k) held[k] = b[j + k];
        for (size_t i = 0; i < digits; i += Tile) add_tile(columns + i + j, a + i, held);
    }
}

/// Montgomery's reduction of 2 `digits` columns, which it overwrites. With R = 2^(52 digits) and
/// `inverse` = -1/p mod 2^52, `out` is congruent to columns / R and below columns / R + p.
template <size_t Tile>
void montgomery_reduce(Vec *out, Vec *columns, const uint64_t *p, uint64_t inverse, size_t digits) {
    for (size_t j = 0; j < digits; j += Tile) {
        // Each digit of the quotient depends on the one before, but only through the first tile.
        Vec quotient[Tile], sum[2 * Tile];
#pragma GCC unroll 20
        for (size_t i = 0; i < 2 * Tile; ++i) sum[i] = columns[j + i];
#pragma GCC unroll 10
        for (size_t i = 0; i < Tile; ++i) {
            const Vec q = quotient[i] = add_low(Vec{}, sum[i], Vec{} + inverse);
            // Adding the low half of q p[0] would round this column up to a multiple of 2^52.
            sum[i + 1] += (sum[i] + digit_mask) >> digit_bits;
#pragma GCC unroll 10
            for (size_t k = 0; k < Tile; ++k) {
                if (k != 0) sum[i + k] = add_low(sum[i + k], q, Vec{} + p[k]);
                sum[i + k + 1] = add_high(sum[i + k + 1], q, Vec{} + p[k]);
            }
        }
#pragma GCC unroll 10
        for (size_t i = Tile; i < 2 * Tile; ++i) columns[j + i] = sum[i];
        for (size_t i = Tile; i < digits; i += Tile) add_tile(columns + i + j, p + i, quotient);
    }
    normalize(out, columns + digits, digits);
}

} // namespace sliced

/// One number: vector i holds digits 8 i to 8 i + 7, and unused digits are zero.
namespace packed {

/// Makes columns normal. The number must fit. A second pass is needed about once in 2^40 digits.
template <size_t Vectors> [[gnu::always_inline]] inline void normalize_vartime(Vec (&x)[Vectors]) {
    for (bool again = true; again;) {
        Vec below{}, seen{};
#pragma GCC unroll 64
        for (size_t j = 0; j < Vectors; ++j) {
            const Vec carries = x[j] >> digit_bits;
            x[j] = (x[j] & digit_mask) +
                   __builtin_shufflevector(below, carries, 7, 8, 9, 10, 11, 12, 13, 14);
            below = carries;
            seen |= x[j];
        }
        again = _mm512_test_epi64_mask((__m512i)seen, (__m512i)(Vec{} + ~digit_mask)) != 0;
    }
}

/// Sets `a` to a number that is congruent to a b / R and below a b / R + p, with R and `inverse` as
/// in sliced::montgomery_reduce. `b` may be `a`.
template <size_t Vectors>
void montgomery_multiply_vartime(Vec *a, const uint64_t *b, const Vec *p, uint64_t inverse,
                                 size_t digits) {
    Vec x[Vectors] = {};
    x[0] = add_low(x[0], a[0], Vec{} + b[0]);
    for (size_t i = 0; i < digits; ++i) {
        const Vec digit = Vec{} + b[i], next = Vec{} + (i + 1 < digits ? b[i + 1] : 0);
        Vec q = add_low(Vec{}, x[0], Vec{} + inverse);
        q = __builtin_shufflevector(q, q, 0, 0, 0, 0, 0, 0, 0, 0);
        // The next q waits for x[0] alone, so all else that x[0] will get is summed on the side.
        Vec side = add_high(add_low(add_high(Vec{}, a[0], digit), a[0], next), p[0], q);
        side += (x[0] + digit_mask) >> digit_bits & Vec{~uint64_t{0}};

        Vec low = add_low(x[0], p[0], q);
#pragma GCC unroll 64
        for (size_t j = 0; j < Vectors; ++j) {
            Vec above{};
            if (j + 1 < Vectors) above = add_low(add_low(x[j + 1], a[j + 1], digit), p[j + 1], q);
            // The high halves belong one digit up, so they are added after the division by 2^52.
            const Vec moved = __builtin_shufflevector(low, above, 1, 2, 3, 4, 5, 6, 7, 8);
            x[j] = j == 0 ? moved + side : add_high(add_high(moved, a[j], digit), p[j], q);
            low = above;
        }
    }
    normalize_vartime(x);
#pragma GCC unroll 64
    for (size_t j = 0; j < Vectors; ++j) a[j] = x[j];
}

} // namespace packed

} // namespace
} // namespace msb::ifma
