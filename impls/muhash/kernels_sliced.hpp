// LaneKernels on any multiplier.
#pragma once

#include "common/sliced_numbers.hpp"
#include "muhash/kernels.hpp"

namespace msb::muhash {
namespace {

template <class Multiplier, size_t Tile, size_t Tiles> constexpr LaneKernels lane_kernels() {
    using Numbers = SlicedNumbers<Multiplier, Tile>;
    using Vec = typename Multiplier::Vec;
    constexpr size_t digits = Tile * Tiles, width = sizeof(Vec) / 8, stride = LaneKernels::stride;
    static_assert(digits <= Multiplier::max_digits);

    const auto start = [](uint64_t *work, const uint64_t *factors, size_t words) {
        Numbers::from_words(reinterpret_cast<Vec *>(work), digits, factors, words, stride);
    };
    const auto multiply = [](uint64_t *work, const uint64_t *factors, size_t words,
                             const uint64_t *p, uint64_t inverse) {
        Vec *product = reinterpret_cast<Vec *>(work), *factor = product + digits;
        Vec *columns = factor + digits, *scratch = columns + 2 * digits;
        Numbers::from_words(factor, digits, factors, words, stride);
        Numbers::multiply(columns, product, factor, digits, scratch);
        Numbers::montgomery_reduce(product, columns, p, inverse, digits, scratch);
    };
    const size_t work_size = width * (4 * digits + Numbers::scratch_size(digits));
    constexpr size_t r_bits = digits * Multiplier::digit_bits;
    return {width, Multiplier::digit_bits, digits, r_bits, work_size, start, multiply};
}

/// The same with the reduction that Bitcoin's prime allows.
template <class Multiplier, size_t Tile, size_t Tiles>
constexpr LaneKernels bitcoin_lane_kernels() {
    using Numbers = SlicedNumbers<Multiplier, Tile>;
    using Vec = typename Multiplier::Vec;
    constexpr size_t digits = Tile * Tiles;

    LaneKernels kernels = lane_kernels<Multiplier, Tile, Tiles>();
    kernels.r_bits = 0;
    kernels.multiply = [](uint64_t *work, const uint64_t *factors, size_t, const uint64_t *,
                          uint64_t) {
        Vec *product = reinterpret_cast<Vec *>(work), *factor = product + digits;
        Vec *columns = factor + digits, *scratch = columns + 2 * digits;
        Numbers::template from_words<digits, bitcoin_words, LaneKernels::stride>(factor, factors);
        Numbers::template multiply<digits>(columns, product, factor, scratch);
        Numbers::template fold<bitcoin_bits, bitcoin_gap, digits>(product, columns);
    };
    return kernels;
}

constexpr bool fits(const LaneKernels &kernels, size_t bits) {
    return kernels.digits * kernels.digit_bits >= bits + 2;
}

} // namespace
} // namespace msb::muhash
