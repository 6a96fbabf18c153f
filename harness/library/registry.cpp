#include "library/registry.hpp"

#include "core/errors.hpp"
#include "core/kinds.hpp"
#include "core/params.hpp"
#include "library/names.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace msb {

namespace {

using Impls = std::vector<const Impl *>;
using Settings = std::map<std::string, std::string>;

Settings settings_of(const Request &request, const std::string &id, const Impls &impls) {
    std::vector<std::string> known;
    for (const Impl *impl : impls) {
        for (const msb_param_info &param : impl->params) known.emplace_back(param.name);
    }
    Settings settings;
    if (request.key) {
        if (std::ranges::find(known, "key") == known.end()) throw UsageError(id + " takes no key");
        settings["key"] = hex_word(*request.key);
    }
    for (const std::string &param : request.params) {
        const size_t equals = param.find('=');
        if (equals == std::string::npos) throw UsageError("a parameter has the form NAME=VALUE");
        const std::string name = resolve("parameter of " + id, param.substr(0, equals), known);
        if (!settings.emplace(name, param.substr(equals + 1)).second) {
            throw UsageError("the parameter " + quote(name) + " is given twice");
        }
    }
    return settings;
}

const Impl &chosen_impl(const std::string &name, const std::string &id, const Impls &impls,
                        const Settings &settings) {
    std::vector<std::string> names;
    for (const Impl *impl : impls) names.emplace_back(impl->info.name);
    const std::string wanted = name.empty() ? "" : resolve("implementation of " + id, name, names);

    std::string obstacle;
    for (const Impl *impl : impls) {
        if (!wanted.empty() && wanted != impl->info.name) continue;
        const std::string label = id + "/" + impl->info.name;
        const auto lacking = std::ranges::find_if(
            settings, [&](const auto &each) { return impl->find_param(each.first) == nullptr; });
        if (impl->info.unavailable != nullptr) {
            obstacle = label + " cannot run here: " + impl->info.unavailable;
        } else if (lacking != settings.end()) {
            obstacle = label + " has no parameter " + quote(lacking->first);
        } else {
            return *impl;
        }
    }
    throw UsageError(obstacle);
}

} // namespace

Registry::Registry(const std::filesystem::path &folder, const std::vector<std::string> &more) {
    std::error_code error;
    std::set<std::filesystem::path> files;
    for (const auto &entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".so") files.insert(entry.path());
    }
    if (error)
        throw Failure("cannot list the plugins in " + folder.string() + ": " + error.message());
    for (const std::filesystem::path &file : files) {
        try {
            plugins_.push_back(load_plugin(file));
        } catch (const UsageError &problem) {
            problems_ += (problems_.empty() ? "" : "; ") + std::string(problem.what());
        }
    }
    for (const std::string &file : more) plugins_.push_back(load_plugin(file));
}

std::vector<const Scheme *> Registry::entries_of(const std::string &id) const {
    std::vector<const Scheme *> found;
    for (const Plugin &plugin : plugins_) {
        for (const Scheme &scheme : plugin.schemes) {
            if (id == scheme.info.id) found.push_back(&scheme);
        }
    }
    const auto describing = std::ranges::find_if(
        found, [](const Scheme *each) { return each->info.known_answers != nullptr; });
    if (describing != found.end()) std::rotate(found.begin(), describing, describing + 1);
    return found;
}

Recipe Registry::recipe(const Request &request) const {
    std::vector<std::string> ids;
    for (const Plugin &plugin : plugins_) {
        for (const Scheme &scheme : plugin.schemes) ids.emplace_back(scheme.info.id);
    }
    std::string id;
    try {
        id = resolve("scheme", request.scheme, ids);
    } catch (const UsageError &) {
        if (problems_.empty()) throw;
        throw Failure(quote(request.scheme) + " is unknown or did not load: " + problems_);
    }
    const std::vector<const Scheme *> entries = entries_of(id);
    Recipe recipe{.scheme = entries.front()};
    if (const uint32_t kind = recipe.scheme->info.kind;
        kind != MSB_KIND_MULTISET_HASH && kind != MSB_KIND_ACCUMULATOR) {
        throw UsageError(id + " is of the kind " + std::string(kind_name(kind)) +
                         ", so a set has no digest in it");
    }

    Impls impls;
    for (const Scheme *entry : entries) {
        for (const Impl &impl : entry->impls) impls.push_back(&impl);
    }
    const Settings settings = settings_of(request, id, impls);
    recipe.impl = &chosen_impl(request.impl, id, impls, settings);
    for (const auto &[name, text] : settings) {
        const std::string setting = name + "=";
        const Params parsed(*recipe.impl, {setting + text});
        const msb_param &value = *parsed.data();
        const uint32_t type = recipe.impl->find_param(name)->type;
        if (name == "key") {
            recipe.key = copy_of(value.bytes);
        } else if (type == MSB_PARAM_INTEGER) {
            recipe.params.push_back(setting + std::to_string(value.integer));
        } else {
            recipe.params.push_back(
                setting + (type == MSB_PARAM_BYTES ? hex_word(copy_of(value.bytes)) : text));
        }
    }
    return recipe;
}

std::string_view property(const Scheme &scheme, std::string_view name) {
    for (const msb_property *each : entries(scheme.info.properties)) {
        if (each->name != nullptr && each->value != nullptr && name == each->name) {
            return each->value;
        }
    }
    return {};
}

} // namespace msb
