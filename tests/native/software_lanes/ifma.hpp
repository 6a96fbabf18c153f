// VPMADD52LUQ and VPMADD52HUQ in plain C++.
#pragma once

namespace software_lanes {

/// In each of eight 64-bit lanes, multiplies the low 52 bits of a and b, and adds the low or the
/// high 52 bits of that product to the sum.
void multiply_add(void *sum, const void *a, const void *b, bool high);

} // namespace software_lanes
