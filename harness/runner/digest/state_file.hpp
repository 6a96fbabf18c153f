// Saved states on disk. Every function throws UsageError or Failure, which names the file.
#pragma once

#include "library/saved.hpp"

namespace msb {

Saved read_state(const std::string &path);

/// Refuses a path that cannot be written, or that holds anything other than a saved state.
void require_state_target(const std::string &path);

/// After a crash or an error, the path holds the whole old state or the whole new one. If it is
/// meant to replace the state `before`, and another process has replaced that since, nothing is
/// written.
void write_state(const std::string &path, const Saved &saved, const Saved *before);

} // namespace msb
