// Finds the k with p - k T in the prime subgroup by two or three exponentiations, where multiplying
// by the subgroup's order would cost about ten.
//
// k is even exactly if the Montgomery s is a square, r^2. Then p is the image of the point
// X = 2 s + A - 2 t / r, Y = 2 r X under the 2-isogeny from Y^2 = X (X - A - 2) (X - A + 2).
// With rho^2 = A + 2, that curve has a point S of order 4 whose tangent is
// l = Y - (rho + 2) v, where v = X - A - 2. The Tate pairing with S is (l^2 / v)^((p - 1) / 4).
// For one sign of rho it is 1 on the isogeny's kernel, and then it tells the four even k apart.
#include "elligator/curve25519/cofactor.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace msb::elligator::curve25519 {
namespace {

constexpr Element two{{2}};
constexpr Element rho_squared = montgomery_a + two;
constexpr Element slope = square_root(rho_squared, false) + two;

/// The pairing of a point that is not of small order. Empty if k is odd.
std::optional<Words> pairing(const Point &p) {
    const Element n = p.z + p.y;
    const InverseRoot root = inverse_root(n * (p.z - p.y));
    if (!root.is_square) return std::nullopt;
    // t / r = c r Z / X of p, and these three are multiplied by that X.
    const Element r = n * root.value, twice_r = r + r;
    const Element x = tight((twice_r * r + montgomery_a) * p.x - twice_r * montgomery_c * p.z);
    const Element v = x - rho_squared * p.x;
    const Element l = twice_r * x - slope * v;
    // Dividing is multiplying by the cube, up to a fourth power.
    const Element divisor = v * p.x, value = square(l * divisor) * divisor;
    return store(square(power_p58(value)) * value);
}

/// Twice a point of order 8 has y = 0, so the point itself has d y^4 + 2 y^2 = 1.
Point point_of_order_8() {
    const auto y_squared = [](bool odd) {
        return (square_root(one + edwards_d, odd) - one) * inverse(edwards_d);
    };
    const Element yy = y_squared(inverse_root(y_squared(true)).is_square);
    return *decompress(store(square_root(yy, false)));
}

struct Tables {
    Tables() {
        const Point t = point_of_order_8(), base = generator();
        for (unsigned k = 1; k < cofactor; ++k) points[k] = points[k - 1] + t;
        for (unsigned k = 0; k < cofactor; k += 2) pairings[k / 2] = *pairing(base + points[k]);
    }
    std::array<Point, cofactor> points;
    std::array<Words, cofactor / 2> pairings{};
};

const Tables &tables() {
    static const Tables made;
    return made;
}

} // namespace

const Point &small_order_point(unsigned index) { return tables().points[index]; }

Point prime_component(const Point &p) {
    if (has_small_order(p)) return {};
    Point even = p;
    std::optional<Words> value = pairing(even);
    if (!value) {
        even = p + small_order_point(1);
        value = pairing(even);
    }
    for (unsigned k = 0; value && k < cofactor; k += 2) {
        if (std::ranges::equal(value->w, tables().pairings[k / 2].w)) {
            return even + -small_order_point(k);
        }
    }
    throw std::logic_error("a point of Curve25519 lies in no coset");
}

} // namespace msb::elligator::curve25519
