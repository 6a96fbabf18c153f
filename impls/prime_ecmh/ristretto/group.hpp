// ristretto255 (RFC 9496), in variable time. Any of four Edwards points stands for an element.
#pragma once

#include "common/curve25519/edwards.hpp"
#include "prime_ecmh/ristretto/powers.hpp"

namespace msb::prime_ecmh::ristretto {

/// The 64 bytes that an element is derived from.
struct Uniform {
    Words halves[2];
};

inline constexpr size_t most_derived = 4;

/// The element derivation of section 4.3.4, for at most `most_derived` inputs.
void derive(const Uniform *inputs, size_t count, Powers powers, Point *points);

Words encode(const Point &p);
/// Empty unless `bytes` is the encoding of an element.
std::optional<Point> decode(const Words &bytes);

} // namespace msb::prime_ecmh::ristretto
