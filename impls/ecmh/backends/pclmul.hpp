// One element in SSE registers.
#pragma once

#include "ecmh/arithmetic/packed_field.hpp"

#include <immintrin.h>

namespace msb::ecmh {

/// `Self` derives from this in an anonymous namespace.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only static members
template <class Self> struct PclmulLane : PackedLane<Self> {
    template <int I, int J> MSB_INLINE static U64x2 multiply(U64x2 a, U64x2 b) {
        return U64x2(_mm_clmulepi64_si128(__m128i(a), __m128i(b), I + 16 * J));
    }
};

} // namespace msb::ecmh
