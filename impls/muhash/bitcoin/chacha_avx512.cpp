#include "muhash/bitcoin/chacha_lanes.hpp"

namespace msb::muhash {

/// One stream has only six blocks, so it gains nothing from 16 lanes.
ChaChaKernels avx512_chacha() { return {ChaChaLanes<8>::one, ChaChaLanes<16>::sliced}; }

} // namespace msb::muhash
