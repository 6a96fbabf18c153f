// The group of Curve25519, as edwards25519 of RFC 8032. Its formulas hold for all points.
#pragma once

#include "elligator/curve25519/field.hpp"

namespace msb::elligator::curve25519 {

inline constexpr unsigned cofactor = 8;

/// (X/Z, Y/Z), with T = X Y / Z. All four are tight.
struct Point {
    Element x = zero, y = one, z = one, t = zero;
};

Point operator+(const Point &p, const Point &q);
inline Point operator-(const Point &p) { return {-p.x, p.y, p.z, -p.t}; }

/// Empty unless `bytes` is the canonical form of a point.
std::optional<Point> decompress(const Words &bytes);
Words compress(const Point &p, const Element &inverse_z);

/// For scalars below 2^255. No branch or address depends on the scalar.
Point times_generator(const Words &scalar);

/// The multiples of a variable base, which every multiplication of it shares.
class Multiples {
  public:
    explicit Multiples(const Point &base);
    /// As times_generator.
    [[nodiscard]] Point times(const Words &scalar) const;

    /// Y + X, Y - X, 2 d T and 2 Z
    struct Addend {
        Element sum, difference, t2d, z2;
    };

  private:
    Addend table_[8];
};

/// Number `index` of the 8 points of small order. Number 0 is the identity.
const Point &small_order_point(unsigned index);
bool has_small_order(const Point &p);
/// The point of the prime subgroup that differs from `p` by a point of small order.
Point prime_component(const Point &p);

} // namespace msb::elligator::curve25519
