// One element in the low halves of SSE registers.
#pragma once

#include "ecmh/arithmetic/lanes.hpp"

#include <immintrin.h>

namespace msb::ecmh {

/// `Self` derives from this in an anonymous namespace.
template <class Self> struct PclmulLane : VectorLanes<Self, U64x2, 1> {
    using Wide = U64x2;

    MSB_INLINE static Wide multiply(U64x2 a, U64x2 b) {
        return Wide(_mm_clmulepi64_si128(__m128i(a), __m128i(b), 0x00));
    }
    MSB_INLINE static U64x2 low(Wide wide) { return wide; }
    MSB_INLINE static U64x2 high(Wide wide) {
        return U64x2(_mm_shuffle_epi32(__m128i(wide), 0xee));
    }
};

} // namespace msb::ecmh
