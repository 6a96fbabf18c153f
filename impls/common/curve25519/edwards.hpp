// The group of Curve25519, as edwards25519 of RFC 8032. Its formulas hold for all points.
#pragma once

#include "common/curve25519/field.hpp"

#include <optional>

namespace msb::curve25519 {

inline constexpr Element edwards_d = -Element{{121665}} * inverse({{121666}});

// The Montgomery form is t^2 = s^3 + A s^2 + s, and (x, y) is (c s / t, (s - 1) / (s + 1)).
inline constexpr Element montgomery_a{{486662}};
inline constexpr Element montgomery_c = square_root(-Element{{486664}}, false);

/// (X/Z, Y/Z), with T = X Y / Z. All four are tight.
struct Point {
    Element x = zero, y = one, z = one, t = zero;
};

Point operator+(const Point &p, const Point &q);
inline Point operator-(const Point &p) { return {-p.x, p.y, p.z, -p.t}; }

/// In a time that depends on `count`.
Point times(const Point &p, uint64_t count);

/// Empty unless `bytes` is the canonical form of a point.
std::optional<Point> decompress(const Words &bytes);
Words compress(const Point &p, const Element &inverse_z);

/// B of RFC 8032
Point generator();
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

bool has_small_order(const Point &p);

} // namespace msb::curve25519
