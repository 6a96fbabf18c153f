// The dispatcher: which kernels make up an implementation, and whether this CPU can run them.
#pragma once

#include "common/cpu.hpp"
#include "ecmh/linear_maps.hpp"
#include "ecmh/tuning.hpp"

namespace msb::ecmh {

struct Backend {
    std::string name;
    std::string summary;
    /// Empty if it runs here, else what it needs.
    std::string unavailable;
    Isa hash;
    PointKernelMaker *points;
    Layout point_layout;
    const Tunings *tunings;
    /// Null if batches are done one element at a time, with a shared inversion.
    LaneKernelMaker *lanes = nullptr;
    Layout lane_layout = Layout::nibbles;
    /// The same implementation with 128-bit carry-less products, if it has such a form.
    const Backend *narrow = nullptr;
};

/// Those of this architecture, the fastest first.
const std::vector<Backend> &backends();

} // namespace msb::ecmh
