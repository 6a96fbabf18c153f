// MuHash's AVX-512 kernels as impls/muhash/CMakeLists.txt builds them on software lanes.
#pragma once

#include "muhash/bitcoin/chacha.hpp"
#include "muhash/ifma_ring.hpp"

namespace msb::muhash {

LaneKernels software_ifma_lanes(size_t bits);
LaneKernels software_ifma_bitcoin_lanes(size_t bits);
IfmaKernel software_ifma_kernel(size_t bits);
ChaChaKernels software_avx512_chacha();

struct SoftwareIfmaRing : IfmaRing {
    explicit SoftwareIfmaRing(const Words &p) : IfmaRing(p, software_ifma_kernel) {}
};

} // namespace msb::muhash
