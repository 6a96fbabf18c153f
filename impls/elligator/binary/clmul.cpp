// SSE4.1 and PCLMULQDQ.
#include "ecmh/backends/pclmul.hpp"
#include "elligator/binary/arithmetic.hpp"

namespace msb::elligator::binary {
namespace {

struct Clmul : ecmh::PclmulLane<Clmul> {};

} // namespace

Kernel *clmul_kernel(const ecmh::CurveSetup &setup) {
    return new KernelOf<Clmul, ecmh::f254>(setup);
}

} // namespace msb::elligator::binary
