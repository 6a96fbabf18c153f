// g(s) is s^3 + A s^2 + s.
#include "elligator/curve25519/map.hpp"

namespace msb::elligator::curve25519 {
namespace {

constexpr Element a = montgomery_a, a_squared = a * a, c = montgomery_c;

} // namespace

Point map_to_curve(const Element &u) {
    if (is_zero(u)) return {zero, -one, one, zero}; // (s, t) = (0, 0)
    const Element uu = square(u), ratio = uu + uu;
    // The first candidate is -A / den, where g is num / den^3. The second is `ratio` times the
    // first, and so is its g. Neither num nor den is ever 0.
    const Element den = one + ratio, den_squared = square(den);
    const Element num = a * (a_squared * ratio - den_squared);
    const InverseRoot root = inverse_root(num * den_squared * den);
    Element s = -a, t = num * root.value; // s is still to be divided by den
    if (!root.is_square) {
        s = s * ratio;
        t = t * (u + u);
    }
    t = with_parity(t, root.is_square);
    const Element e = c * s, f = s + den, g = den * t, h = s - den;
    return {e * f, g * h, f * g, e * h};
}

std::optional<Preimage> preimage(const Point &p, const Element &rider) {
    if (is_zero(p.x)) {
        if (is_zero(p.y - p.z)) return std::nullopt;
        return Preimage{zero, inverse(rider)};
    }
    // s = n / den and s + A = m / den. Then u^2 is -m / 2n if t is odd, and -n / 2m if not.
    const Element n = p.z + p.y, den = p.z - p.y, m = n + a * den;
    const Element product = -((n + n) * m);
    const Element t_den = den * p.x, both = t_den * rider;
    const InverseRoot root = inverse_root(product * square(both));
    if (!root.is_square) return std::nullopt;
    const Element product_root = root.value * both; // 1 / sqrt(product)
    const Element inverse_of_both = product_root * root.value * product;
    const Element t = c * n * p.z * (inverse_of_both * rider);
    return Preimage{(is_odd(t) ? m : n) * product_root, inverse_of_both * t_den};
}

} // namespace msb::elligator::curve25519
