// AArch64 with PMULL.
#include "ecmh/backends/pmull.hpp"
#include "elligator/binary/arithmetic.hpp"

namespace msb::elligator::binary {
namespace {

struct Neon : ecmh::PmullLane<Neon> {};

} // namespace

Kernel *neon_kernel(const ecmh::CurveSetup &setup) { return new KernelOf<Neon, ecmh::f254>(setup); }

} // namespace msb::elligator::binary
