// One element at a time on an AVX-512 CPU: PCLMULQDQ, with GFNI in place of tables.
#include "ecmh/arithmetic/point_kernel.hpp"
#include "ecmh/backends/gfni_map.hpp"
#include "ecmh/backends/pclmul.hpp"

namespace msb::ecmh {
namespace {

struct Avx512Single : PclmulLane<Avx512Single> {};

} // namespace

std::unique_ptr<PointKernel> avx512_points(const CurveSetup &setup) {
    return make_point_kernel<Avx512Single, GfniMap<Avx512Single>>(setup);
}

} // namespace msb::ecmh
