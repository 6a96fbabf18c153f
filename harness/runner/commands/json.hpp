#pragma once

#include "commands/output.hpp"

#include <nlohmann/json.hpp>

namespace msb {

using Json = nlohmann::json;

/// Always strict JSON: NaN becomes null, and a plugin's bad UTF-8 a replacement character.
inline void emit(const Json &event) {
    print_line(event.dump(-1, ' ', true, Json::error_handler_t::replace));
}

} // namespace msb
