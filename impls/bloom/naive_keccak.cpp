// Keccak step by step as FIPS 202 gives it: loops over a 5 by 5 array, and bytes one at a time.
// Nothing is unrolled by hand or tuned, and nothing is slowed.
#include "bloom/keccak.hpp"

#include <array>
#include <bit>

namespace msb::bloom {
namespace {

using Row = std::array<uint64_t, 5>;
using State = std::array<Row, 5>; ///< Lane (x, y) is state[y][x]

constexpr size_t rounds = 24;

/// Algorithm 2: the triangular numbers, along the orbit of (1, 0).
constexpr auto rotations = [] {
    std::array<std::array<int, 5>, 5> offsets{};
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
        offsets[y][x] = (t + 1) * (t + 2) / 2 % 64;
        const int next_y = (2 * x + 3 * y) % 5;
        x = y;
        y = next_y;
    }
    return offsets;
}();

/// Algorithms 5 and 6: a shift register gives bit 2^j - 1 of each round's constant.
constexpr auto round_constants = [] {
    std::array<uint64_t, rounds> constants{};
    unsigned shift_register = 1;
    for (uint64_t &constant : constants) {
        for (int j = 0; j < 7; ++j) {
            constant |= uint64_t{shift_register & 1} << ((1 << j) - 1);
            shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
        }
    }
    return constants;
}();

void theta(State &state) {
    Row parity{};
    for (const Row &row : state) {
        for (size_t x = 0; x < 5; ++x) parity[x] ^= row[x];
    }
    for (size_t x = 0; x < 5; ++x) {
        const uint64_t effect = parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
        for (Row &row : state) row[x] ^= effect;
    }
}

State rho_and_pi(const State &state) {
    State moved{};
    for (size_t y = 0; y < 5; ++y) {
        for (size_t x = 0; x < 5; ++x) {
            moved[(2 * x + 3 * y) % 5][y] = std::rotl(state[y][x], rotations[y][x]);
        }
    }
    return moved;
}

State chi(const State &state) {
    State mixed{};
    for (size_t y = 0; y < 5; ++y) {
        for (size_t x = 0; x < 5; ++x) {
            mixed[y][x] = state[y][x] ^ (~state[y][(x + 1) % 5] & state[y][(x + 2) % 5]);
        }
    }
    return mixed;
}

void permute(State &state) {
    for (const uint64_t constant : round_constants) {
        theta(state);
        state = chi(rho_and_pi(state));
        state[0][0] ^= constant;
    }
}

uint64_t &lane_of_byte(State &state, size_t at) { return state[at / 40][at / 8 % 5]; }

void add_byte(State &state, size_t at, uint8_t byte) {
    lane_of_byte(state, at) ^= uint64_t{byte} << 8 * (at % 8);
}

} // namespace

void naive_sponge(size_t rate, accumulator::ByteView message, uint8_t suffix,
                  accumulator::ByteSpan out) {
    State state{};
    size_t at = 0;
    for (const uint8_t byte : message) {
        add_byte(state, at++, byte);
        if (at == rate) {
            permute(state);
            at = 0;
        }
    }
    add_byte(state, at, suffix);
    add_byte(state, rate - 1, 0x80);

    at = rate;
    for (uint8_t &byte : out) {
        if (at == rate) {
            permute(state);
            at = 0;
        }
        byte = static_cast<uint8_t>(lane_of_byte(state, at) >> 8 * (at % 8));
        ++at;
    }
}

} // namespace msb::bloom
