#pragma once

#include <stdexcept>

namespace msb {

/// The user's input is at fault: exit status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A plugin or the machine is at fault: exit status 1.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A plugin returned MSB_BAD_INPUT. Who is at fault depends on who chose the input.
struct Refusal : Failure {
    using Failure::Failure;
};

} // namespace msb
