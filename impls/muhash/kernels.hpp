// What the files that are built for one instruction set offer. It is plain data, so that they share
// no inline function with the rest.
//
// R is 2^(digit_bits digits) and exceeds 4 p, so a b / R + p stays below 2 p if a and b do: no
// multiplication needs a final subtraction. `inverse` is -1/p mod 2^digit_bits. Arrays of digits
// are aligned to 64 bytes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::muhash {

/// Running products side by side, with digit i of lane j at work[i * width + j].
struct LaneKernels {
    /// A kernel's factors have word w of lane j at factors[w * stride + j].
    static constexpr size_t stride = 8;

    size_t width, digit_bits, digits;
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

} // namespace msb::muhash
