// What IfmaRing calls in the one file that is built for AVX-512 IFMA.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::muhash {

/// All arrays are aligned to 64 bytes, and their digits have 52 bits.
struct IfmaModulus {
    const uint64_t *p;
    uint64_t inverse; ///< -1/p mod 2^52
    size_t words;
    size_t digits;
};

struct IfmaKernels {
    size_t digits;        ///< R is 2^(52 digits), and at least 4 times 2^bits.
    size_t padded_digits; ///< The length of one number's array
    void (*multiply)(const IfmaModulus &modulus, uint64_t *a, const uint64_t *b);
    /// `lanes` has room for 4 `digits` rows of eight, and starts with the running products.
    void (*start_lanes)(const IfmaModulus &modulus, uint64_t *lanes, const uint64_t *sliced);
    void (*multiply_lanes)(const IfmaModulus &modulus, uint64_t *lanes, const uint64_t *sliced);
};

/// The cheapest kernels for a modulus of this size. `digits` is 0 if it is too large for all.
IfmaKernels ifma_kernels(size_t bits);

} // namespace msb::muhash
