#include "common/ifma.hpp"
#include "muhash/kernels_sliced.hpp"

namespace msb::muhash {
namespace {

template <size_t Vectors>
void multiply(uint64_t *a, const uint64_t *b, const uint64_t *p, uint64_t inverse, size_t digits) {
    using ifma::Vec;
    ifma::packed::montgomery_multiply_vartime<Vectors>(
        reinterpret_cast<Vec *>(a), b, reinterpret_cast<const Vec *>(p), inverse, digits);
}

struct Size {
    LaneKernels lanes;
    decltype(IfmaKernel::multiply) multiply;
};

template <size_t Tile, size_t Tiles> constexpr Size size() {
    return {lane_kernels<ifma::Multiplier, Tile, Tiles>(), multiply<(Tile * Tiles + 7) / 8>};
}

/// Any modulus up to the last works, and these fit the schemes' closely.
constexpr Size sizes[] = {size<5, 5>(),  size<10, 3>(),  size<9, 4>(),   size<10, 4>(),
                          size<9, 6>(),  size<8, 7>(),   size<10, 6>(),  size<9, 7>(),
                          size<10, 8>(), size<10, 12>(), size<10, 16>(), size<10, 18>(),
                          size<9, 43>()};

Size size_for(size_t bits) {
    for (const Size &each : sizes) {
        if (fits(each.lanes, bits)) return each;
    }
    return {};
}

} // namespace

LaneKernels ifma_lanes(size_t bits) { return size_for(bits).lanes; }

LaneKernels ifma_bitcoin_lanes(size_t) { return bitcoin_lane_kernels<ifma::Multiplier, 10, 6>(); }

IfmaKernel ifma_kernel(size_t bits) {
    const Size found = size_for(bits);
    return {found.lanes.digits, found.multiply};
}

} // namespace msb::muhash
