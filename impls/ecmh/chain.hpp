// Addition chains for Itoh-Tsujii inversion.
#pragma once

#include "ecmh/kernel.hpp"

#include <span>

namespace msb::ecmh {

/// Takes the chain from k to k + `added`, an earlier member. That needs `added` squarings. If
/// `table` is not 0, as many as possible are done `table` at a time by a linear map.
struct ChainStep {
    int added;
    int table;
};

/// Runs from 1 to m - 1. Unused steps are zero.
struct Chain {
    ChainStep steps[max_inversion_steps];
};

using Chains = Chain[field_count];

// In chains.cpp, which scripts/ecmh_chains.py writes.
extern const Chains portable_chains, clmul_chains, avx512_chains;

} // namespace msb::ecmh
