// Stands in for the compiler's header, so that code for AVX-512 IFMA runs unchanged on any CPU.
#pragma once

#include "ifma.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
using __m512i [[gnu::vector_size(64)]] = long long;

static inline __m512i _mm512_madd52lo_epu64(__m512i sum, __m512i a, __m512i b) {
    software_lanes::multiply_add(&sum, &a, &b, false);
    return sum;
}

static inline __m512i _mm512_madd52hi_epu64(__m512i sum, __m512i a, __m512i b) {
    software_lanes::multiply_add(&sum, &a, &b, true);
    return sum;
}

static inline unsigned char _mm512_test_epi64_mask(__m512i a, __m512i b) {
    unsigned char mask = 0;
    for (int lane = 0; lane < 8; ++lane) {
        if ((a[lane] & b[lane]) != 0) mask |= 1U << lane;
    }
    return mask;
}
// NOLINTEND(bugprone-reserved-identifier)
