// AArch64 with PMULL: one element at a time, or two lanes.
#include "ecmh/arithmetic/lane_kernel.hpp"
#include "ecmh/arithmetic/point_kernel.hpp"
#include "ecmh/arithmetic/shuffle_map.hpp"
#include "ecmh/arithmetic/table_map.hpp"
#include "ecmh/backends/pmull.hpp"

namespace msb::ecmh {
namespace {

struct NeonSingle : PmullLane<NeonSingle> {};

struct Neon : VectorLanes<Neon, U64x2> {
    MSB_INLINE static Wide multiply(Word a, Word b) {
        return {{NeonSingle::multiply<0, 0>(a, b), NeonSingle::multiply<1, 1>(a, b)}};
    }

    MSB_INLINE static Word zip_low(Word a, Word b) {
        return Word(vzip1q_u8(uint8x16_t(a), uint8x16_t(b)));
    }
    MSB_INLINE static Word zip_high(Word a, Word b) {
        return Word(vzip2q_u8(uint8x16_t(a), uint8x16_t(b)));
    }
    MSB_INLINE static Word look_up(const uint8_t *table, Word indices) {
        return Word(vqtbl1q_u8(vld1q_u8(table), uint8x16_t(indices)));
    }

    MSB_INLINE static Word parity(Word word) {
        const uint64x2_t ones = vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(uint8x16_t(word)))));
        return -(Word(ones) & 1);
    }
};

} // namespace

std::unique_ptr<PointKernel> neon_points(const CurveSetup &setup) {
    return make_point_kernel<NeonSingle, TableMap<NeonSingle>>(setup);
}

std::unique_ptr<LaneKernel> neon_lanes(const CurveSetup &setup, const Frame &frame,
                                       const PointKernel &inverter) {
    return make_lane_kernel<Neon, ShuffleMap<Neon>>(setup, frame, inverter);
}

} // namespace msb::ecmh
