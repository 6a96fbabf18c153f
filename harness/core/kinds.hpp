// What the harness knows about each kind of scheme: its name and its standard operations.
#pragma once

#include <msetbench/plugin.h>

#include <string_view>
#include <vector>

namespace msb {

/// Empty for an unknown kind.
std::string_view kind_name(uint32_t kind);

std::vector<std::string_view> required_operations(uint32_t kind);

/// Adds the flags and sources that the name of a standard operation implies.
msb_operation with_standard_shape(uint32_t kind, msb_operation operation);

/// Whether the operation runs on a state that holds a set, or is given a whole set.
inline bool uses_set(const msb_operation &operation) {
    return (operation.flags & (MSB_OP_NEEDS_SET | MSB_OP_MEMBERS | MSB_OP_WHOLE_SET)) != 0;
}

inline bool takes_items(const msb_operation &operation) {
    return (operation.flags & (MSB_OP_NO_ITEMS | MSB_OP_PROBE)) == 0;
}

/// Whether any bytes do as its items, on an empty state.
inline bool takes_raw_items(const msb_operation &operation) {
    return takes_items(operation) && !uses_set(operation) && operation.items_from == nullptr &&
           operation.extras_from == nullptr &&
           (operation.flags & (MSB_OP_NEEDS_OTHER | MSB_OP_CONSUMES)) == 0;
}

} // namespace msb
