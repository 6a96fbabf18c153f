// What the files that are built for one instruction set offer. It is plain data, so that they share
// no inline function with the rest.
//
// R is 2^(digit_bits digits) and exceeds 4 p, so a b / R + p stays below 2 p if a and b do: no
// multiplication needs a final subtraction. `inverse` is -1/p mod 2^digit_bits. Arrays of digits
// are aligned to 64 bytes.
//
// The kernels for Bitcoin's prime fold the high half of a product into the low half instead. Their
// R is 1, and their products may exceed p by a few bits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::muhash {

/// Bitcoin's prime is 2^bitcoin_bits - bitcoin_gap.
constexpr size_t bitcoin_bits = 3072, bitcoin_words = bitcoin_bits / 64;
constexpr uint64_t bitcoin_gap = 1103717;

/// Running products side by side, with digit i of lane j at work[i * width + j].
struct LaneKernels {
    /// A kernel's factors have word w of lane j at factors[w * stride + j].
    static constexpr size_t stride = 8;

    size_t width, digit_bits, digits;
    size_t r_bits;    ///< R is 2 to this power
    size_t work_size; ///< In words
    void (*start)(uint64_t *work, const uint64_t *factors, size_t words);
    void (*multiply)(uint64_t *work, const uint64_t *factors, size_t words, const uint64_t *p,
                     uint64_t inverse);
};

/// One product on IFMA, in digits of 52 bits that are padded with zeros to a multiple of eight.
struct IfmaKernel {
    size_t digits;
    void (*multiply)(uint64_t *a, const uint64_t *b, const uint64_t *p, uint64_t inverse,
                     size_t digits);
};

// The cheapest kernels for a modulus of this size. `digits` is 0 if it is too large for all.
using LaneKernelsFor = LaneKernels (*)(size_t bits);
LaneKernels avx2_lanes(size_t bits);
LaneKernels ifma_lanes(size_t bits);
IfmaKernel ifma_kernel(size_t bits);

// For Bitcoin's prime alone.
LaneKernels avx2_bitcoin_lanes(size_t bits);
LaneKernels ifma_bitcoin_lanes(size_t bits);
/// Sets 2 bitcoin_words words to a b, with the four products of their halves in four lanes.
void avx2_bitcoin_product(uint64_t *out, const uint64_t *a, const uint64_t *b);

} // namespace msb::muhash
