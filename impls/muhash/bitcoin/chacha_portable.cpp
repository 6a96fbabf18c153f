#include "muhash/bitcoin/chacha_lanes.hpp"

namespace msb::muhash {

ChaChaKernels portable_chacha() { return {ChaChaLanes<4>::one, ChaChaLanes<4>::sliced}; }

} // namespace msb::muhash
