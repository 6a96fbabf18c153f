// Derives a curve's constants and linear maps from its definition. Nothing here is secret or hot.
#pragma once

#include "ecmh/curves.hpp"
#include "ecmh/linear_maps.hpp"

namespace msb::ecmh {

/// v -> v^(2^times)
Columns multi_square(FieldId field, int times);

class Constants {
  public:
    explicit Constants(const Curve &curve);

    /// The factor s of x-coordinates: PointKernel works with 1, and LaneKernel with D.
    enum class Scale : uint8_t { one, d };

    /// All but the frame's linear map and the inversion steps.
    [[nodiscard]] CurveSetup setup() const;
    /// All but the linear map.
    [[nodiscard]] Frame frame(Scale scale) const;
    /// v -> H(v / s)
    [[nodiscard]] Columns half_trace(Scale scale) const;

  private:
    [[nodiscard]] Limbs inverse(const Limbs &a) const;

    [[nodiscard]] Limbs half_trace_of(const Limbs &v) const;
    [[nodiscard]] bool trace_of(const Limbs &v) const;

    FieldId id_;
    FieldSpec field_;
    BaseArithmetic base_;
    Limbs a_[2];
    Limbs sqrt_b_;
    Limbs inverse_d_;
    Columns half_traces_; // Of z^i, for i < m
    Limbs traces_{};      // Bit i is Tr(z^i)
};

} // namespace msb::ecmh
