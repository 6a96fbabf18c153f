// Elligator 2 as RFC 9380 defines it for curve25519, carried over to the Edwards form, and its
// inverse. Each takes one exponentiation.
#pragma once

#include "common/curve25519/edwards.hpp"

namespace msb::elligator::curve25519 {

using namespace msb::curve25519;

Point map_to_curve(const Element &u);

struct Preimage {
    /// This and its negative are all that map to the point.
    Element u;
    Element inverse_of_rider;
};

/// Empty for about half of the points. `rider`, which is not 0, is inverted by the same
/// exponentiation.
std::optional<Preimage> preimage(const Point &p, const Element &rider);

} // namespace msb::elligator::curve25519
