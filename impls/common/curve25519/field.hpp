// The field of p = 2^255 - 19, in five limbs of 51 bits.
//
// Products, negations and loaded values are tight: their limbs are below 2^51 + 2^18. Sums and
// differences do not carry. A factor's limbs must be below 2^54, and a subtrahend must be the sum
// of at most three tight values.
#pragma once

#include "common/words.hpp"

namespace msb::curve25519 {

struct Element {
    uint64_t v[5];
};

inline constexpr uint64_t limb_mask = (uint64_t{1} << 51) - 1;
inline constexpr Element zero{}, one{{1}};

[[gnu::always_inline]] constexpr Element operator+(const Element &a, const Element &b) {
    return {{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2], a.v[3] + b.v[3], a.v[4] + b.v[4]}};
}

/// a + 4 p - b
[[gnu::always_inline]] constexpr Element operator-(const Element &a, const Element &b) {
    constexpr uint64_t bias = 4 * limb_mask;
    return {{a.v[0] + (bias - 4 * uint64_t{18}) - b.v[0], a.v[1] + bias - b.v[1],
             a.v[2] + bias - b.v[2], a.v[3] + bias - b.v[3], a.v[4] + bias - b.v[4]}};
}

/// One round of carries, all at once so that none waits for another.
template <class Limb>
[[gnu::always_inline]] constexpr Element carried(Limb a, Limb b, Limb c, Limb d, Limb e) {
    const auto low = [](Limb limb) { return static_cast<uint64_t>(limb) & limb_mask; };
    const auto high = [](Limb limb) { return static_cast<uint64_t>(limb >> 51); };
    return {{low(a) + 19 * high(e), low(b) + high(a), low(c) + high(b), low(d) + high(c),
             low(e) + high(d)}};
}

[[gnu::always_inline]] constexpr Element tight(const Element &a) {
    return carried(a.v[0], a.v[1], a.v[2], a.v[3], a.v[4]);
}

constexpr Element operator-(const Element &a) { return tight(zero - a); }

constexpr Element operator*(const Element &x, const Element &y) {
    using Wide = __uint128_t;
    const Wide a0 = x.v[0], a1 = x.v[1], a2 = x.v[2], a3 = x.v[3], a4 = x.v[4];
    const uint64_t b0 = y.v[0], b1 = y.v[1], b2 = y.v[2], b3 = y.v[3], b4 = y.v[4];
    const uint64_t c1 = 19 * b1, c2 = 19 * b2, c3 = 19 * b3, c4 = 19 * b4;
    return tight(carried(a0 * b0 + a1 * c4 + a2 * c3 + a3 * c2 + a4 * c1,
                         a0 * b1 + a1 * b0 + a2 * c4 + a3 * c3 + a4 * c2,
                         a0 * b2 + a1 * b1 + a2 * b0 + a3 * c4 + a4 * c3,
                         a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0 + a4 * c4,
                         a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0));
}

[[gnu::always_inline]] constexpr Element square(const Element &x) {
    using Wide = __uint128_t;
    const uint64_t a0 = x.v[0], a1 = x.v[1], a2 = x.v[2], a3 = x.v[3], a4 = x.v[4];
    const uint64_t d0 = 2 * a0, d1 = 2 * a1, d2 = 2 * a2, d3 = 2 * a3, c3 = 19 * a3, c4 = 19 * a4;
    return tight(carried(Wide{a0} * a0 + Wide{d1} * c4 + Wide{d2} * c3,
                         Wide{d0} * a1 + Wide{d2} * c4 + Wide{a3} * c3,
                         Wide{d0} * a2 + Wide{a1} * a1 + Wide{d3} * c4,
                         Wide{d0} * a3 + Wide{d1} * a2 + Wide{a4} * c4,
                         Wide{d0} * a4 + Wide{d1} * a3 + Wide{a2} * a2));
}

/// Ignores the top bit. The rest need not be below p.
constexpr Element load(const Words &a) {
    return {{a.w[0] & limb_mask, (a.w[0] >> 51 | a.w[1] << 13) & limb_mask,
             (a.w[1] >> 38 | a.w[2] << 26) & limb_mask, (a.w[2] >> 25 | a.w[3] << 39) & limb_mask,
             a.w[3] >> 12 & limb_mask}};
}

/// The value below p.
constexpr Words store(const Element &given) {
    Element a = tight(given);
    // The value is now below 2 p, and is at least p if adding 19 reaches 2^255.
    uint64_t carry = 19;
    for (const uint64_t limb : a.v) carry = (limb + carry) >> 51;
    carry *= 19;
    for (uint64_t &limb : a.v) {
        limb += carry;
        carry = limb >> 51;
        limb &= limb_mask;
    }
    return {{a.v[0] | a.v[1] << 51, a.v[1] >> 13 | a.v[2] << 38, a.v[2] >> 26 | a.v[3] << 25,
             a.v[3] >> 39 | a.v[4] << 12}};
}

constexpr bool is_zero(const Element &a) {
    const Words words = store(a);
    return (words.w[0] | words.w[1] | words.w[2] | words.w[3]) == 0;
}

/// sgn0 of RFC 9380
constexpr bool is_odd(const Element &a) { return (store(a).w[0] & 1) != 0; }

/// a or -a, for a tight a.
constexpr Element with_parity(const Element &a, bool odd) { return is_odd(a) == odd ? a : -a; }

/// a^(2^times)
[[gnu::noinline]] constexpr Element squared(const Element &a, int times) {
    Element power = a;
    for (int i = 0; i < times; ++i) power = square(power);
    return power;
}

/// a^((p - 5) / 8), which is a^(2^252 - 3). Each name gives the ones in its exponent.
template <class Field = Element> constexpr Field power_p58(const Field &a) {
    const Field a2 = squared(a, 1) * a;
    const Field a5 = squared(squared(a2, 2) * a2, 1) * a;
    const Field a10 = squared(a5, 5) * a5;
    const Field a25 = squared(squared(a10, 10) * a10, 5) * a5;
    const Field a50 = squared(a25, 25) * a25;
    const Field a125 = squared(squared(a50, 50) * a50, 25) * a25;
    return squared(squared(a125, 125) * a125, 2) * a;
}

constexpr Element inverse(const Element &a) { return squared(power_p58(a), 3) * (a * a * a); }

/// 2^((p - 1) / 4), since 2 is not a square.
inline constexpr Element sqrt_minus_one = squared(power_p58({{2}}), 1) * Element{{2}};

/// 1 / sqrt(a) if a is a square, else 1 / sqrt(2 a), of either sign. For 0 it is 0 and a square.
struct InverseRoot {
    Element value;
    bool is_square;
};

constexpr InverseRoot inverse_root(const Element &a) {
    constexpr Element half = load({{~uint64_t{8}, ~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0} >> 2}});
    const Element guess = power_p58(a);
    const Element unit = squared(guess, 1) * a; // A fourth root of 1
    if (is_zero(unit - one) || is_zero(unit)) return {guess, true};
    if (is_zero(unit + one)) return {guess * sqrt_minus_one, true};
    // (1 - unit)^2 = -2 unit = 2 / unit
    return {guess * (one - unit) * half, false};
}

/// For a square.
constexpr Element square_root(const Element &a, bool odd) {
    return with_parity(a * inverse_root(a).value, odd);
}

} // namespace msb::curve25519
