// Plain 64-bit integer arithmetic.
#include "ecmh/backends/portable.hpp"
#include "elligator/binary/arithmetic.hpp"

namespace msb::elligator::binary {
namespace {

struct Portable : ecmh::PortableLane<Portable> {};

} // namespace

Kernel *portable_kernel(const ecmh::CurveSetup &setup) {
    return new KernelOf<Portable, ecmh::f254>(setup);
}

} // namespace msb::elligator::binary
