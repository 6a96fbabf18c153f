// Loads a plugin and copies its description into full-sized, checked structs.
#pragma once

#include "core/errors.hpp"

#include <msetbench/plugin.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace msb {

struct Impl {
    msb_impl info;
    const msb_impl *original; ///< What `create` must be given
    uint32_t kind;
    std::vector<msb_operation> operations; ///< With the standard ones' shapes filled in
    std::vector<msb_param_info> params;

    /// Null if there is none.
    [[nodiscard]] const msb_operation *find(std::string_view operation) const;
    [[nodiscard]] const msb_param_info *find_param(std::string_view name) const;
    [[nodiscard]] bool has(std::string_view operation) const { return find(operation) != nullptr; }
    /// Throws UsageError if there is none.
    [[nodiscard]] const msb_operation &operation(std::string_view name) const;
};

struct Scheme {
    msb_scheme info;
    std::vector<Impl> impls;

    /// Throws UsageError if there is none, or if it cannot run on this machine.
    [[nodiscard]] const Impl &impl(std::string_view name) const;
};

struct Plugin {
    msb_plugin info;
    std::vector<Scheme> schemes;

    /// Throws UsageError if there is none.
    [[nodiscard]] const Scheme &scheme(std::string_view id) const;
};

/// Fields that an older caller lacks become zero, and those that a newer one adds are left behind.
template <class T> T widen(const T *source, const char *type) {
    if (source->struct_size < 2 * sizeof(size_t)) {
        throw UsageError(std::string("an ") + type + " does not set its struct_size");
    }
    T copy{};
    std::memcpy(&copy, source, std::min(source->struct_size, sizeof copy));
    return copy;
}

/// The entries of a list that ends with NULL, and that may be NULL itself.
template <class T> std::vector<const T *> entries(const T *const *list) {
    std::vector<const T *> found;
    while (list != nullptr && *list != nullptr) found.push_back(*list++);
    return found;
}

/// Both throw UsageError for what is not a well-formed plugin. A library is never unloaded.
Plugin read_plugin(const msb_plugin *description);
Plugin load_plugin(const std::string &path);

} // namespace msb
