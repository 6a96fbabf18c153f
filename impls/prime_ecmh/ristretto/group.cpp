// The variables have the names that RFC 9496 gives them.
#include "prime_ecmh/ristretto/group.hpp"

#include <algorithm>

namespace msb::prime_ecmh::ristretto {
namespace {

constexpr Element d = edwards_d, minus_one = -one;
constexpr Element one_minus_d_sq = tight(one - d * d), d_minus_one_sq = square(d - one);
constexpr Element sqrt_ad_minus_one = square_root(tight(minus_one - d), true);
constexpr Element invsqrt_a_minus_d = with_parity(inverse_root(tight(minus_one - d)).value, false);
static_assert(!is_odd(sqrt_minus_one), "the RFC's SQRT_M1 is the even root");

bool equal(const Words &a, const Words &b) { return std::ranges::equal(a.w, b.w); }

/// The map of section 4.3.4, in two parts with its exponentiation between them.
class Map {
  public:
    /// Returns the base of the exponentiation.
    Element start(const Words &bytes) {
        t_ = load(bytes);
        r_ = sqrt_minus_one * square(t_);
        u_ = (r_ + one) * one_minus_d_sq;
        v_ = (minus_one - r_ * d) * (r_ + d);
        return u_ * v_;
    }

    [[nodiscard]] Point finish(const Element &power) const {
        constexpr Words plus = store(one), minus = store(minus_one),
                        minus_i = store(-sqrt_minus_one);
        // s^2 is u / v times `unit`, a fourth root of 1. u is never 0, since -1 / SQRT_M1 is not a
        // square. If v is 0 then so are s and `unit`, and the RFC too says that it was no square.
        Element s = u_ * power;
        const Words unit = store(s * power * v_);
        const bool was_square = equal(unit, plus) || equal(unit, minus);
        if (equal(unit, minus) || equal(unit, minus_i)) s = s * sqrt_minus_one;
        s = was_square ? with_parity(s, false) : with_parity(s * t_, true);
        const Element n = (was_square ? one - r_ : r_ * (r_ - one)) * d_minus_one_sq - v_;
        const Element ss = square(s);
        const Element w0 = (s + s) * v_, w1 = n * sqrt_ad_minus_one, w2 = one - ss, w3 = one + ss;
        return {w0 * w3, w2 * w1, w1 * w3, w0 * w2};
    }

  private:
    Element t_, r_, u_, v_;
};

} // namespace

void derive(const Uniform *inputs, size_t count, Powers powers, Point *points) {
    Map maps[2 * most_derived];
    Element values[2 * most_derived];
    for (size_t i = 0; i < 2 * count; ++i) values[i] = maps[i].start(inputs[i / 2].halves[i % 2]);
    powers(values, 2 * count);
    for (size_t i = 0; i < 2 * count; i += 2) {
        points[i / 2] = maps[i].finish(values[i]) + maps[i + 1].finish(values[i + 1]);
    }
}

Words encode(const Point &p) {
    const Element u1 = (p.z + p.y) * (p.z - p.y), u2 = p.x * p.y;
    // The root's sign cancels in z_inv, and is dropped from the result.
    const Element invsqrt = inverse_root(u1 * square(u2)).value;
    const Element den1 = invsqrt * u1, den2 = invsqrt * u2, z_inv = den1 * den2 * p.t;
    const bool rotate = is_odd(p.t * z_inv);
    const Element x = rotate ? p.y * sqrt_minus_one : p.x, y = rotate ? p.x * sqrt_minus_one : p.y;
    const Element den_inv = rotate ? den1 * invsqrt_a_minus_d : den2;
    return store(with_parity(den_inv * (is_odd(x * z_inv) ? p.z + y : p.z - y), false));
}

std::optional<Point> decode(const Words &bytes) {
    const Element s = load(bytes);
    if (!equal(store(s), bytes) || is_odd(s)) return std::nullopt;
    const Element ss = square(s), u1 = one - ss, u2 = one + ss, u2_sqr = square(u2);
    const Element v = -(d * square(u1) + u2_sqr);
    // inverse_root calls 0 a square, but then y is 0.
    const InverseRoot invsqrt = inverse_root(v * u2_sqr);
    const Element den_x = invsqrt.value * u2, den_y = invsqrt.value * den_x * v;
    const Element x = with_parity((s + s) * den_x, false), y = u1 * den_y, t = x * y;
    if (!invsqrt.is_square || is_odd(t) || is_zero(y)) return std::nullopt;
    return Point{x, y, one, t};
}

} // namespace msb::prime_ecmh::ristretto
