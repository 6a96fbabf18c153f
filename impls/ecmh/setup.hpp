// Builds all that a PointKernel needs.
#pragma once

#include "ecmh/constants.hpp"
#include "ecmh/tuning.hpp"

namespace msb::ecmh {

/// The result points into the tables that this appends to `maps`.
CurveSetup setup_with_tables(sdk::Host host, const Constants &constants, Layout layout,
                             const Tuning &tuning, int half_trace_bits,
                             std::vector<StoredMap> &maps);

} // namespace msb::ecmh
