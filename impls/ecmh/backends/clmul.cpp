// SSE4.1 and PCLMULQDQ.
#include "ecmh/arithmetic/point_kernel.hpp"
#include "ecmh/arithmetic/table_map.hpp"
#include "ecmh/backends/pclmul.hpp"

namespace msb::ecmh {
namespace {

struct Clmul : PclmulLane<Clmul> {};

} // namespace

std::unique_ptr<PointKernel> clmul_points(const CurveSetup &setup) {
    return make_point_kernel<Clmul, TableMap<Clmul>>(setup);
}

} // namespace msb::ecmh
