// The 8 points of small order, and how to remove one from a point.
#pragma once

#include "common/curve25519/edwards.hpp"

namespace msb::elligator::curve25519 {

using namespace msb::curve25519;

inline constexpr unsigned cofactor = 8;

/// index T, for a fixed T of order 8.
const Point &small_order_point(unsigned index);

/// The point of the prime subgroup that differs from `p` by a point of small order.
Point prime_component(const Point &p);

} // namespace msb::elligator::curve25519
