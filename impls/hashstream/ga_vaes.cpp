#include "hashstream/ga_lanes.hpp"

namespace msb::hashstream {

constinit const GaKernels vaes_kernels = ga_kernels<aes::Lanes2>();

} // namespace msb::hashstream
