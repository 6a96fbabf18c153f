// The exponentiation that is most of the cost of ristretto255's map, for several values at once.
#pragma once

#include "common/curve25519/field.hpp"

#include <cstddef>

namespace msb::prime_ecmh::ristretto {

using namespace curve25519;

/// Replaces an even number of tight values by their power_p58. The results are fit to be factors.
using Powers = void (*)(Element *values, size_t count);

void portable_powers(Element *values, size_t count);
#if defined(__x86_64__)
void avx2_powers(Element *values, size_t count);
#endif

/// Two independent values. The products of one fill the time in which the other waits for carries.
template <class Field> struct Pair {
    Field first, second;

    friend Pair operator*(const Pair &a, const Pair &b) {
        return {a.first * b.first, a.second * b.second};
    }
    [[gnu::noinline]] friend Pair squared(const Pair &a, int times) {
        Pair power = a;
        for (int i = 0; i < times; ++i) {
            power.first = square(power.first);
            power.second = square(power.second);
        }
        return power;
    }
};

} // namespace msb::prime_ecmh::ristretto
