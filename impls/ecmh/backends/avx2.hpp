// Four lanes of AVX2, all but the multiplication.
#pragma once

#include "ecmh/arithmetic/lane_kernel.hpp"
#include "ecmh/arithmetic/shuffle_map.hpp"

#include <immintrin.h>

namespace msb::ecmh {

using U64x4 = uint64_t __attribute__((vector_size(32)));

/// `Self` derives from this in an anonymous namespace.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only static members
template <class Self> struct Avx2Lanes : VectorLanes<Self, U64x4> {
    using Word = U64x4;

    MSB_INLINE static Word zip_low(Word a, Word b) {
        return Word(_mm256_unpacklo_epi8(__m256i(a), __m256i(b)));
    }
    MSB_INLINE static Word zip_high(Word a, Word b) {
        return Word(_mm256_unpackhi_epi8(__m256i(a), __m256i(b)));
    }
    MSB_INLINE static Word look_up(const uint8_t *table, Word indices) {
        const __m128i row = _mm_load_si128(reinterpret_cast<const __m128i *>(table));
        return Word(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(row), __m256i(indices)));
    }

    MSB_INLINE static Word parity(Word word) {
        alignas(16) static constexpr uint8_t odd[16] = {0, 1, 1, 0, 1, 0, 0, 1,
                                                        1, 0, 0, 1, 0, 1, 1, 0};
        const Word bytes = look_up(odd, (word ^ word >> 4) & 0x0f0f0f0f0f0f0f0f);
        return -(Word(_mm256_sad_epu8(__m256i(bytes), __m256i{})) & 1);
    }
};

} // namespace msb::ecmh
