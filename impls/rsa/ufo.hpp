// Sander's RSA-UFO: a product of public random numbers, in the hope that one of them has two prime
// factors too large to find. Nobody ever knew those, so there is no trapdoor.
#pragma once

#include "rsa/integers.hpp"

namespace msb::rsa {

inline constexpr size_t ufo_part_bits = 1536;
inline constexpr size_t ufo_part_count = 8;
inline constexpr size_t ufo_bits = ufo_part_bits * ufo_part_count;

const Parts &ufo_parts();

} // namespace msb::rsa
