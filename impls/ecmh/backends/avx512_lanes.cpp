// Eight lanes of AVX-512, with VPCLMULQDQ and GFNI.
#include "ecmh/arithmetic/lane_kernel.hpp"
#include "ecmh/backends/gfni_map.hpp"

namespace msb::ecmh {
namespace {

struct Avx512 : VectorLanes<Avx512, U64x8> {
    MSB_INLINE static Wide multiply(Word a, Word b) {
        return {{Word(_mm512_clmulepi64_epi128(__m512i(a), __m512i(b), 0x00)),
                 Word(_mm512_clmulepi64_epi128(__m512i(a), __m512i(b), 0x11))}};
    }

    /// Squaring spreads the bits out. GFNI does it a nibble at a time, and spares the multiplier.
    MSB_INLINE static void square(Word a, Word &low, Word &high) {
        // In each pair of lanes, the two low halves and then the two high halves.
        const __m512i halves = _mm512_maskz_shuffle_epi32(0xffff, __m512i(a), _MM_PERM_DBCA);
        const __m512i even = each_byte(halves, 0x0100020004000800);
        const __m512i odd = each_byte(halves, 0x1000200040008000);
        low = Word(_mm512_unpacklo_epi8(even, odd));
        high = Word(_mm512_unpackhi_epi8(even, odd));
    }

    MSB_INLINE static Word parity(Word word) {
        const __m512i bytes = each_byte(__m512i(word), 0xff00000000000000);
        return -(Word(_mm512_sad_epu8(bytes, __m512i{})) & 1);
    }

  private:
    /// Bit i of each result is the parity of the bits that byte 7 - i of `matrix` selects.
    MSB_INLINE static __m512i each_byte(__m512i bytes, uint64_t matrix) {
        return _mm512_gf2p8affine_epi64_epi8(bytes, __m512i(splat(matrix)), 0);
    }
};

} // namespace

std::unique_ptr<LaneKernel> avx512_lanes(const CurveSetup &setup, const Frame &frame,
                                         const PointKernel &inverter) {
    return make_lane_kernel<Avx512, GfniMap<Avx512>, true>(setup, frame, inverter);
}

} // namespace msb::ecmh
