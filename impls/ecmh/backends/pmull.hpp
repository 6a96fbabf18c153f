// One element in NEON registers.
#pragma once

#include "ecmh/arithmetic/packed_field.hpp"

#include <arm_neon.h>

namespace msb::ecmh {

/// `Self` derives from this in an anonymous namespace.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only static members
template <class Self> struct PmullLane : PackedLane<Self> {
    template <int I, int J> MSB_INLINE static U64x2 multiply(U64x2 a, U64x2 b) {
        if constexpr (I == 1 && J == 1) {
            return U64x2(vreinterpretq_u64_p128(vmull_high_p64(poly64x2_t(a), poly64x2_t(b))));
        } else {
            return U64x2(vreinterpretq_u64_p128(vmull_p64(poly64_t(a[I]), poly64_t(b[J]))));
        }
    }
};

} // namespace msb::ecmh
