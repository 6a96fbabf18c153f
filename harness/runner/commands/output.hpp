// The runner's standard output, which plugins cannot write to by accident.
#pragma once

#include <string>

namespace msb {

/// Keeps standard output for `print_line`, and sends what anything else prints to standard error.
void reserve_output();

/// Unbuffered, so that a crash loses nothing that came before it. Throws Failure.
void print_line(std::string line);

/// From now on, progress prints an empty line twice a second. Silence then means a hang.
void start_heartbeat();

} // namespace msb
