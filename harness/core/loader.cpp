#include "core/loader.hpp"

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/kinds.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <set>

namespace msb {

namespace {

constexpr size_t longest_name = 200;

/// Names label rows, so within one list each must be present, printable and unique.
class Names {
  public:
    explicit Names(std::string what) : what_(std::move(what)) {}

    void claim(const char *name) {
        const std::string text = name == nullptr ? "" : name;
        if (text.empty()) throw UsageError(what_ + " has no name");
        const auto control = [](unsigned char each) { return each < 0x20 || each == 0x7f; };
        if (text.size() > longest_name || std::ranges::any_of(text, control)) {
            throw UsageError(what_ + " has a control character or more than " +
                             std::to_string(longest_name) + " bytes in its name " + quote(text));
        }
        if (!seen_.insert(text).second) {
            throw UsageError(what_ + " repeats the name " + quote(text));
        }
    }

  private:
    std::string what_;
    std::set<std::string> seen_;
};

/// Following items_from and extras_from must reach an end.
void check_sources(const Impl &impl, const msb_operation &operation, const std::string &where,
                   size_t depth = 0) {
    if (depth > impl.operations.size()) throw UsageError(where + " has operations fed in a circle");
    for (const char *name : {operation.items_from, operation.extras_from, operation.same_as}) {
        if (name != nullptr && !impl.has(name)) {
            throw UsageError(where + " has " + quote(operation.name) + " but not " + quote(name));
        }
    }
    for (const char *name : {operation.items_from, operation.extras_from}) {
        if (name != nullptr) check_sources(impl, impl.operation(name), where, depth + 1);
    }
}

Impl read_impl(const msb_impl *source, const msb_scheme &scheme, Names &siblings) {
    Impl impl{widen(source, "msb_impl"), source, scheme.kind, {}, {}};
    siblings.claim(impl.info.name);
    const std::string where = std::string(scheme.id) + "/" + impl.info.name;

    Names operations("an operation of " + where);
    for (const msb_operation *each : entries(impl.info.operations)) {
        const msb_operation operation = widen(each, "msb_operation");
        operations.claim(operation.name);
        if (operation.run == nullptr) {
            throw UsageError(where + " has no function for " + quote(operation.name));
        }
        impl.operations.push_back(with_standard_shape(scheme.kind, operation));
    }
    Names params("a parameter of " + where);
    for (const msb_param_info *each : entries(impl.info.params)) {
        impl.params.push_back(widen(each, "msb_param_info"));
        params.claim(impl.params.back().name);
    }
    if (impl.info.unavailable != nullptr) return impl;

    if (impl.info.create == nullptr || impl.info.destroy == nullptr) {
        throw UsageError(where + " lacks `create` or `destroy`");
    }
    for (const std::string_view name : required_operations(scheme.kind)) {
        if (!impl.has(name)) throw UsageError(where + " lacks the operation " + quote(name));
    }
    for (const msb_operation &operation : impl.operations) check_sources(impl, operation, where);
    return impl;
}

} // namespace

const msb_operation *Impl::find(std::string_view operation) const {
    const auto found = std::ranges::find(operations, operation, &msb_operation::name);
    return found == operations.end() ? nullptr : &*found;
}

const msb_param_info *Impl::find_param(std::string_view name) const {
    const auto found = std::ranges::find(params, name, &msb_param_info::name);
    return found == params.end() ? nullptr : &*found;
}

const msb_operation &Impl::operation(std::string_view name) const {
    if (const msb_operation *found = find(name)) return *found;
    throw UsageError(std::string(info.name) + " has no operation " + quote(name));
}

const Impl &Scheme::impl(std::string_view name) const {
    for (const Impl &each : impls) {
        if (name != each.info.name) continue;
        if (each.info.unavailable == nullptr) return each;
        throw UsageError(quote(name) + " cannot run here: " + each.info.unavailable);
    }
    throw UsageError(std::string(info.id) + " has no implementation " + quote(name));
}

const Scheme &Plugin::scheme(std::string_view id) const {
    for (const Scheme &each : schemes) {
        if (id == each.info.id) return each;
    }
    throw UsageError("the plugin has no scheme " + quote(id));
}

Plugin read_plugin(const msb_plugin *description) {
    if (description == nullptr) throw UsageError("msetbench_plugin_v1 returned NULL");
    Plugin plugin{widen(description, "msb_plugin"), {}};
    Names ids("a scheme");
    for (const msb_scheme *each : entries(plugin.info.schemes)) {
        Scheme scheme{widen(each, "msb_scheme"), {}};
        ids.claim(scheme.info.id);
        if (kind_name(scheme.info.kind).empty()) {
            throw UsageError(std::string(scheme.info.id) + " is of the unknown kind " +
                             std::to_string(scheme.info.kind));
        }
        Names names(std::string("an implementation of ") + scheme.info.id);
        for (const msb_impl *impl : entries(scheme.info.impls)) {
            scheme.impls.push_back(read_impl(impl, scheme.info, names));
        }
        if (scheme.impls.empty()) {
            throw UsageError(std::string(scheme.info.id) + " has no implementation");
        }
        plugin.schemes.push_back(std::move(scheme));
    }
    if (plugin.schemes.empty()) throw UsageError("it lists no scheme");
    return plugin;
}

Plugin load_plugin(const std::string &path) {
    // dlopen would search the library path for a name without a slash.
    const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
    void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw UsageError(std::string("cannot load the plugin ") + dlerror());
    void *entry = dlsym(library, "msetbench_plugin_v1");
    if (entry == nullptr) {
        throw UsageError(path + " is not a plugin for this release: it does not export "
                                "msetbench_plugin_v1");
    }
    try {
        return read_plugin(reinterpret_cast<decltype(&msetbench_plugin_v1)>(entry)());
    } catch (const UsageError &error) {
        throw UsageError(path + " is a malformed plugin: " + error.what());
    }
}

} // namespace msb
