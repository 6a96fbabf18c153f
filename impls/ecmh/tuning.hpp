// Choices that depend on measured costs: table sizes, and addition chains for Itoh-Tsujii
// inversion.
#pragma once

#include "ecmh/kernel.hpp"

namespace msb::ecmh {

/// Takes the chain from k to k + `added`, an earlier member. That needs `added` squarings. If
/// `table` is not 0, as many as possible are done `table` at a time by a linear map.
struct ChainStep {
    int added;
    int table;
};

struct Tuning {
    /// Block sizes, which matter to Layout::blocks alone.
    int half_trace_bits;
    int multi_square_bits;
    /// From 1 to m - 1. Unused steps are zero.
    ChainStep steps[max_inversion_steps];
};

using Tunings = Tuning[field_count];

// In tuning.cpp, which scripts/ecmh_chains.py writes.
extern const Tunings portable_tunings, clmul_tunings, avx512_tunings;

} // namespace msb::ecmh
