// AVX2 with VPCLMULQDQ.
#include "ecmh/backends/avx2.hpp"

namespace msb::ecmh {
namespace {

struct Avx2Vpclmul : Avx2Lanes<Avx2Vpclmul> {
    MSB_INLINE static Wide multiply(Word a, Word b) {
        return {{Word(_mm256_clmulepi64_epi128(__m256i(a), __m256i(b), 0x00)),
                 Word(_mm256_clmulepi64_epi128(__m256i(a), __m256i(b), 0x11))}};
    }
};

} // namespace

std::unique_ptr<LaneKernel> avx2_vpclmul_lanes(const CurveSetup &setup, const Frame &frame,
                                               const PointKernel &inverter) {
    return make_lane_kernel<Avx2Vpclmul, ShuffleMap<Avx2Vpclmul>, true>(setup, frame, inverter);
}

} // namespace msb::ecmh
