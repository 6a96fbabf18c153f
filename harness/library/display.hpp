#pragma once

#include "library/registry.hpp"

namespace msb {

/// The digest as the scheme's property `native_format` asks. Throws Failure for an unknown form.
std::string native_form(const Scheme &scheme, Bytes digest);

} // namespace msb
