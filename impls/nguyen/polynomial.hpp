// Products of terms X + y over the scalar field.
#pragma once

#include "nguyen/curve.hpp"

namespace msb::nguyen {

/// The coefficients, the constant one first. The last is 1.
using Polynomial = std::vector<Scalar>;

/// The product of X + y over all y, in O(n log² n) multiplications.
[[nodiscard]] Polynomial product_of_terms(std::span<const Scalar> ys);

[[nodiscard]] Polynomial product(const Polynomial &a, const Polynomial &b);

struct Division {
    Polynomial quotient; ///< Has no coefficients if the dividend is a constant
    Scalar remainder;
};

/// Divides by X + y.
[[nodiscard]] Division divide(const Polynomial &dividend, const Scalar &y);

} // namespace msb::nguyen
