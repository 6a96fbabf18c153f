// AVX2 on CPUs whose carry-less multiplier is 128 bits wide.
#include "ecmh/backends/avx2.hpp"

namespace msb::ecmh {
namespace {

struct Avx2Pclmul : Avx2Lanes<Avx2Pclmul> {
    MSB_INLINE static Wide multiply(Word a, Word b) {
        const __m128i a_low = _mm256_castsi256_si128(__m256i(a));
        const __m128i b_low = _mm256_castsi256_si128(__m256i(b));
        const __m128i a_high = _mm256_extracti128_si256(__m256i(a), 1);
        const __m128i b_high = _mm256_extracti128_si256(__m256i(b), 1);
        return {{Word(_mm256_set_m128i(_mm_clmulepi64_si128(a_high, b_high, 0x00),
                                       _mm_clmulepi64_si128(a_low, b_low, 0x00))),
                 Word(_mm256_set_m128i(_mm_clmulepi64_si128(a_high, b_high, 0x11),
                                       _mm_clmulepi64_si128(a_low, b_low, 0x11)))}};
    }
};

} // namespace

std::unique_ptr<LaneKernel> avx2_pclmul_lanes(const CurveSetup &setup, const Frame &frame,
                                              const PointKernel &inverter) {
    return make_lane_kernel<Avx2Pclmul, ShuffleMap<Avx2Pclmul>>(setup, frame, inverter);
}

} // namespace msb::ecmh
