// Keeps slow set-up, such as an accumulator's witnesses, from one round's process for the next.
#pragma once

#include "core/bytes.hpp"

#include <optional>

namespace msb {

/// Best effort: if it cannot be written, later rounds only repeat the set-up.
void stash(const std::string &path, const std::vector<ByteList> &lists);

/// Nothing if there is no whole file.
std::optional<std::vector<ByteList>> unstash(const std::string &path);

} // namespace msb
