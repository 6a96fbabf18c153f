// The boundary between the arithmetic of binary Elligator Squared, which is compiled for each
// instruction set, and the encoder, which draws the randomness.
//
// A field element is FieldSpec::words words. A compressed point is x, with the lowest bit of lambda
// in the top bit of the last of those words.
#pragma once

#include "ecmh/kernel.hpp"
#include "elligator/settings.hpp"

namespace msb::elligator::binary {

/// The most points, attempts or strings in one call. They share their inversions.
inline constexpr size_t capacity = 128;

/// One try at finding v with f(u) + f(v) = P, or P + T if `shifted`. T has order two.
struct Attempt {
    Words u;
    uint32_t target; // The index of P among the targets
    bool shifted;
    bool slot; // Which of the two preimages to take
    bool found;
    Words v;
};

/// For curves with Tr(a) = 1, whose order is twice an odd number.
class Kernel {
  public:
    virtual ~Kernel() = default;

    /// Decompresses the points that attempts aim at. False if one is not a compressed point.
    virtual bool set_targets(const Words *points, size_t count) = 0;
    /// Sets `found`, and `v` if so.
    virtual void attempt(Attempt *attempts, size_t count) = 0;
    /// `strings` holds u and v for each point. Bits outside the field are ignored.
    virtual void recover(const Words *strings, size_t count, Group group, Words *points) = 0;
};

/// The caller owns the result.
using KernelMaker = Kernel *(const ecmh::CurveSetup &);

// For GLS254. Each is in a file of its own, with its own compiler flags.
KernelMaker portable_kernel, clmul_kernel, neon_kernel;

} // namespace msb::elligator::binary
