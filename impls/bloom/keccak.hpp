// SHA-3 and SHAKE from XKCP, and from a plain Keccak written for reading.
#pragma once

#include "accumulator/hash.hpp"

namespace msb::bloom {

/// The Keccak sponge of FIPS 202. `rate` is in bytes. `suffix` holds the domain's bits and then the
/// first bit of the padding.
void naive_sponge(size_t rate, accumulator::ByteView message, uint8_t suffix,
                  accumulator::ByteSpan out);

/// One library's Keccak functions.
struct Keccak {
    accumulator::HashKind sha3;
    accumulator::XofKind shake128;
    accumulator::XofKind shake256;
};

Keccak naive_keccak();
/// Its functions read the parameter `back-end`.
Keccak xkcp_keccak();

/// What this build lacks for XKCP, or nothing.
std::string xkcp_problem();
/// The fastest back end that this CPU runs. There must be no problem.
const char *xkcp_default_back_end();

} // namespace msb::bloom
