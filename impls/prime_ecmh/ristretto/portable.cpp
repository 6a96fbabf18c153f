#include "prime_ecmh/ristretto/powers.hpp"

namespace msb::prime_ecmh::ristretto {

void portable_powers(Element *values, size_t count) {
    for (size_t i = 0; i < count; i += 2) {
        const auto [first, second] = power_p58(Pair<Element>{values[i], values[i + 1]});
        values[i] = first;
        values[i + 1] = second;
    }
}

} // namespace msb::prime_ecmh::ristretto
