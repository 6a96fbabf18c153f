#include "hashstream/ga_lanes.hpp"

namespace msb::hashstream {

constinit const GaKernels aesni_kernels = ga_kernels<aes::Lanes1>();

} // namespace msb::hashstream
