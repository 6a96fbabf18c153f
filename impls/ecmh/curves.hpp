// The curves y^2 + xy = x^3 + a x^2 + b.
#pragma once

#include "ecmh/fields.hpp"

#include <span>
#include <string_view>

namespace msb::ecmh {

/// Coefficients are in hex, with the highest power of z first. `b` lies in the base field.
struct Curve {
    std::string_view name;
    FieldId field;
    std::string_view a;
    std::string_view b;
    /// In an extension field, the coefficient of u in a.
    std::string_view a_times_u = "0";
};

/// GLS254, and then the binary curves of SEC 2 from 163 bits up.
std::span<const Curve> curves();

} // namespace msb::ecmh
