// Big-number arithmetic on AVX-512 IFMA, in digits of 52 bits, least significant first.
//
// Include it only in files built with -mavx512f -mavx512ifma. All of it is in an unnamed namespace,
// so none of it can be linked into a path for another CPU.
//
// Tests also build it for any CPU, with tests/native/software_lanes as its <immintrin.h>. A new
// intrinsic needs a model there.
//
// sliced_numbers.hpp defines the terms, and has the arithmetic on eight numbers at once.
#pragma once

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

namespace msb::ifma {
namespace {

using Vec [[gnu::vector_size(64)]] = uint64_t;

constexpr size_t digit_bits = 52;
constexpr uint64_t digit_mask = (uint64_t{1} << digit_bits) - 1;

/// sum + the low or high 52 bits of a b. Bits of a and b from 52 on are ignored.
[[gnu::always_inline]] inline Vec add_low(Vec sum, Vec a, Vec b) {
    return (Vec)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}
[[gnu::always_inline]] inline Vec add_high(Vec sum, Vec a, Vec b) {
    return (Vec)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

/// For SlicedNumbers, with tiles of up to 10. A product adds two terms of 52 bits to a column for
/// each digit, and so does its reduction.
struct Multiplier {
    using Vec = ifma::Vec;
    static constexpr size_t digit_bits = ifma::digit_bits, max_digits = 1023, spare_bits = 0;
    static constexpr bool splits = true;
    static Vec add_low(Vec sum, Vec a, Vec b) { return ifma::add_low(sum, a, b); }
    static Vec add_high(Vec sum, Vec a, Vec b) { return ifma::add_high(sum, a, b); }
};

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
/// in SlicedNumbers::montgomery_reduce. `b` may be `a`.
template <size_t Vectors>
void montgomery_multiply_vartime(Vec *a, const uint64_t *b, const Vec *p, uint64_t inverse,
                                 size_t digits) {
    static_assert(Vectors >= 2);
    Vec x[Vectors] = {};
    x[0] = add_low(x[0], a[0], Vec{} + b[0]);
    for (size_t i = 0; i < digits; ++i) {
        const Vec digit = Vec{} + b[i], next = Vec{} + (i + 1 < digits ? b[i + 1] : 0);
        Vec q = add_low(Vec{}, x[0], Vec{} + inverse);
        q = __builtin_shufflevector(q, q, 0, 0, 0, 0, 0, 0, 0, 0);
        // The next q waits for x[0] alone, so all else that x[0] will get is summed on the side.
        Vec side = add_high(add_low(add_high(Vec{}, a[0], digit), a[0], next), p[0], q);
        side += (x[0] + digit_mask) >> digit_bits & Vec{~uint64_t{0}};

        // The high halves belong one digit up, so they are added after the division by 2^52.
        Vec low = add_low(x[0], p[0], q);
        const auto moved_down = [&low](Vec above) {
            const Vec moved = __builtin_shufflevector(low, above, 1, 2, 3, 4, 5, 6, 7, 8);
            low = above;
            return moved;
        };
        Vec a_here = a[1], p_here = p[1];
        x[0] = moved_down(add_low(add_low(x[1], a_here, digit), p_here, q)) + side;
        const auto step = [&](size_t j) {
            const Vec a_next = a[j + 1], p_next = p[j + 1];
            const Vec moved = moved_down(add_low(add_low(x[j + 1], a_next, digit), p_next, q));
            x[j] = add_high(add_high(moved, a_here, digit), p_here, q);
            a_here = a_next, p_here = p_next;
        };
        if constexpr (Vectors <= 24) {
#pragma GCC unroll 24
            for (size_t j = 1; j < Vectors - 1; ++j) {
                step(j);
#if defined(__AVX512F__)
                // Left alone, compilers load all of a and p early, and spill x to make room.
                if constexpr (Vectors > 8) __asm__ volatile("" : "+v"(x[j]), "+r"(a), "+r"(p));
#endif
            }
        } else {
#pragma GCC unroll 4
            for (size_t j = 1; j < Vectors - 1; ++j) step(j);
        }
        x[Vectors - 1] = add_high(add_high(moved_down(Vec{}), a_here, digit), p_here, q);
    }
    normalize_vartime(x);
#pragma GCC unroll 64
    for (size_t j = 0; j < Vectors; ++j) a[j] = x[j];
}

} // namespace packed

} // namespace
} // namespace msb::ifma
