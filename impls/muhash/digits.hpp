// Between 64-bit words and the narrower digits of the vector kernels.
#pragma once

#include "muhash/moduli.hpp"

#include <gmp.h>

namespace msb::muhash {

constexpr uint64_t digit_mask(size_t digit_bits) { return (uint64_t{1} << digit_bits) - 1; }

/// Digit i of x, which is 0 past its end.
inline uint64_t digit(const Words &x, size_t i, size_t digit_bits) {
    const size_t w = digit_bits * i / 64, shift = digit_bits * i % 64;
    uint64_t bits = w < x.size() ? x[w] >> shift : 0;
    if (w + 1 < x.size() && shift != 0) bits |= x[w + 1] << (64 - shift);
    return bits & digit_mask(digit_bits);
}

/// Sets x to the number with these digits mod p. That number has at most one word more than p.
inline void from_digits_vartime(Words &x, const uint64_t *digits, size_t count, size_t stride,
                                size_t digit_bits, const Words &p) {
    x.assign(count * digit_bits / 64 + 2, 0);
    for (size_t i = 0; i < count; ++i) {
        const size_t w = digit_bits * i / 64, shift = digit_bits * i % 64;
        x[w] |= digits[i * stride] << shift;
        if (shift != 0) x[w + 1] |= digits[i * stride] >> (64 - shift);
    }
    if (x[p.size()] != 0) {
        uint64_t quotient[2];
        mpn_tdiv_qr(quotient, x.data(), 0, x.data(), p.size() + 1, p.data(), p.size());
    }
    x.resize(p.size());
    if (!is_below_vartime(x, p)) mpn_sub_n(x.data(), x.data(), p.data(), p.size());
}

} // namespace msb::muhash
