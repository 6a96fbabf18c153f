// Finds the name that a user means.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace msb {

/// The one of `names` that is `name` in any letter case and without spaces around it. Otherwise
/// throws UsageError, which calls it a `what` and gives the nearest.
std::string resolve(const std::string &what, std::string_view name,
                    const std::vector<std::string> &names);

} // namespace msb
