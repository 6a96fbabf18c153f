// Plain 64-bit integer arithmetic.
#include "ecmh/backends/portable.hpp"
#include "ecmh/arithmetic/point_kernel.hpp"
#include "ecmh/arithmetic/table_map.hpp"

namespace msb::ecmh {
namespace {

struct Portable : PortableLane<Portable> {};

} // namespace

std::unique_ptr<PointKernel> portable_points(const CurveSetup &setup) {
    return make_point_kernel<Portable, TableMap<Portable>>(setup);
}

} // namespace msb::ecmh
