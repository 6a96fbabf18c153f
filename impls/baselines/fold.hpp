// Reads every byte once, and does as little else as gives a result that can be checked.
#pragma once

#include "baselines/kernels.hpp"

#include <cstring>

namespace msb::baselines {
namespace {

using Row [[gnu::vector_size(folded_bytes)]] = uint64_t;

template <class Vec> Vec load(const uint8_t *data) {
    Vec x;
    std::memcpy(&x, data, sizeof x);
    return x;
}

template <class Vec> void fold(const uint8_t *data, size_t size, uint8_t *out) {
    constexpr size_t step = 8 * sizeof(Vec);
    Vec sums[4] = {};
    size_t at = 0;
    for (; size - at >= step; at += step) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; ++i) sums[i % 4] ^= load<Vec>(data + at + i * sizeof(Vec));
    }
    const Vec sum = sums[0] ^ sums[1] ^ sums[2] ^ sums[3];
    Row row{};
    for (size_t i = 0; i < sizeof sum / sizeof(uint64_t); i += 2) row ^= Row{sum[i], sum[i + 1]};
    for (; size - at >= folded_bytes; at += folded_bytes) row ^= load<Row>(data + at);
    std::memcpy(out, &row, folded_bytes);
    for (size_t i = 0; at + i < size; ++i) out[i] ^= data[at + i];
}

} // namespace
} // namespace msb::baselines
