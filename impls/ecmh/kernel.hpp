// The boundary between the arithmetic, which is compiled for each field and instruction set, and
// the rest of the plugin, which is compiled once. Only plain words cross it.
//
// With n = FieldSpec::words, an element is n words and need not be fully reduced. An affine point
// is 2n words, x and then lambda = x + y/x. Words of x that are all zero mean (0, sqrt(b)).
#pragma once

#include "ecmh/fields.hpp"
#include "ecmh/masks.hpp"

#include <memory>

namespace msb::ecmh {

/// A map of the base field that is linear over GF(2), in a layout from linear_maps.hpp.
struct LinearMap {
    const void *data;
    int block_bits;
};

/// The encoding's constants for x-coordinates that are multiplied by a scale s, 1 or D.
struct Frame {
    Limbs k;              // s D sqrt(b) / (z^2 + z)
    Limbs a;              // s a
    Limbs trace;          // Bit i is Tr(z^i / s)
    Limbs trace_z;        // Bit i is Tr(z^(i+1) / s)
    bool trace_a;         // Tr(a)
    LinearMap half_trace; // v -> H(v / s)
};

/// One step of Itoh-Tsujii: square the newest power many times, and multiply by an earlier one.
struct InversionStep {
    int earlier;
    LinearMap map;
    int map_uses;
    int squarings;
};

inline constexpr int max_inversion_steps = 16;

/// All that a PointKernel knows of its curve.
struct CurveSetup {
    FieldId field;
    Limbs a;
    Limbs sqrt_b;
    Limbs inverse_d;
    Frame frame;
    InversionStep steps[max_inversion_steps];
    int step_count;
};

/// The two points without a lambda form are marked, not encoded.
enum class Kind : uint8_t { infinity, order_two, ordinary };

/// Lambda-projective coordinates: the point (x/z, lambda/z).
struct Point {
    Kind kind = Kind::infinity;
    Limbs x{}, lambda{}, z{};
};

enum class Coordinates : uint8_t { projective, affine };

enum class FieldOp : uint8_t { multiply, square, multi_square, chain, invert, solve };

/// out[i] = op(in[i]) for i < count. The second factor of a product is in[i + 1].
struct FieldJob {
    FieldOp op;
    const uint64_t *in;
    uint64_t *out;
    size_t count;
    /// For `chain`, max_inversion_steps steps to take; for `multi_square`, the first one's map.
    /// Both act on the first coordinate.
    const InversionStep *steps = nullptr;
};

/// Arithmetic on one element at a time. Given `masks`, a function reads its tables only at random
/// addresses. The group law is complete: it branches on the exceptional cases, and on nothing else.
class PointKernel {
  public:
    virtual ~PointKernel();

    /// SWChar2 of `count` elements, with one shared inversion. Bits outside the field are ignored.
    virtual void encode(const uint64_t *w, size_t count, uint64_t *affine, Masks *masks) const = 0;
    /// Try-and-increment: the point at the first of w, w + 1, ... that is a nonzero x-coordinate.
    virtual void encode_by_trial_vartime(const uint64_t *w, uint64_t *affine) const = 0;

    virtual void add_affine(Point &sum, const uint64_t *affine, size_t count,
                            Coordinates coordinates) const = 0;
    virtual void add(Point &sum, const Point &other) const = 0;
    virtual void twice(Point &point) const = 0;

    /// The fully reduced affine form of an ordinary point.
    virtual void normalize(const Point &point, uint64_t *affine, Masks *masks) const = 0;
    /// The point with this nonzero x and this lowest bit of lambda, if there is one.
    virtual bool lift_vartime(const Limbs &x, bool bit, Point &point) const = 0;
    /// Converts from the coordinates of a LaneKernel.
    [[nodiscard]] virtual Point from_lane(const Limbs &x, const Limbs &y) const = 0;

    /// Inverts an element of the base field in place. False if it is zero.
    virtual bool invert_base(uint64_t *words, Masks *masks) const = 0;
    virtual void run(const FieldJob &job, Masks *masks) const = 0;
};

/// Arithmetic on many points at once, with no branch or address that depends on them.
///
/// Points are affine, as (X, Y) = (D x, D (y + sqrt(b))), in vectors of `lanes` points. A vector is
/// 2n rows of `lanes` words, X's and then Y's, aligned to its rows. `scratch` has room for as many
/// vectors as are given. Each function shares one inversion, and returns false, with `sums`
/// unchanged, if that would divide by zero.
class LaneKernel {
  public:
    virtual ~LaneKernel();

    [[nodiscard]] virtual size_t lanes() const = 0;
    /// SWChar2. Word j of element i is w[j * stride + i].
    virtual bool encode(const uint64_t *w, size_t stride, size_t vectors, uint64_t *points,
                        uint64_t *scratch, Masks *masks) const = 0;
    /// sums[i] += points[i]
    virtual bool add(uint64_t *sums, const uint64_t *points, size_t vectors, uint64_t *scratch,
                     Masks *masks) const = 0;
};

using PointKernelMaker = std::unique_ptr<PointKernel>(const CurveSetup &);
/// `frame` has the scale D, and `inverter` outlives the result.
using LaneKernelMaker = std::unique_ptr<LaneKernel>(const CurveSetup &, const Frame &frame,
                                                    const PointKernel &inverter);

// Each is in a file of its own under backends/, with its own compiler flags.
PointKernelMaker portable_points, clmul_points, avx512_points, neon_points;
LaneKernelMaker avx2_pclmul_lanes, avx2_vpclmul_lanes, avx512_lanes, neon_lanes;

/// Portable arithmetic in a base field, which needs no tables and so can build them. The results
/// are fully reduced.
struct BaseArithmetic {
    Limbs (*multiply)(const Limbs &, const Limbs &);
    Limbs (*square)(const Limbs &);
};
BaseArithmetic base_arithmetic(FieldId field);

} // namespace msb::ecmh
