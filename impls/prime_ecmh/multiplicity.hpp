// A multiplicity as a sign and a magnitude.
#pragma once

#include <cstdint>

namespace msb::prime_ecmh {

struct Multiplicity {
    /// Negating after the cast is right for the most negative count too.
    Multiplicity(int64_t count, bool remove)
        : negative(remove != (count < 0)),
          magnitude(count < 0 ? -static_cast<uint64_t>(count) : static_cast<uint64_t>(count)) {}

    bool negative;
    uint64_t magnitude;
};

} // namespace msb::prime_ecmh
