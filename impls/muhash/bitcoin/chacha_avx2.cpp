#include "muhash/bitcoin/chacha_lanes.hpp"

namespace msb::muhash {

ChaChaKernels avx2_chacha() { return {ChaChaLanes<8>::one, ChaChaLanes<8>::sliced}; }

} // namespace msb::muhash
