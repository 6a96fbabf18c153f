#include "commands/commands.hpp"
#include "commands/json.hpp"
#include "core/kinds.hpp"
#include "core/loader.hpp"
#include "measure/workload.hpp"

namespace msb {

namespace {

const char *text(const char *given) { return given == nullptr ? "" : given; }

Json describe(const msb_property *const *properties) {
    Json out = Json::object();
    for (const msb_property *each : entries(properties)) out[text(each->name)] = text(each->value);
    return out;
}

Json describe(const msb_operation &operation) {
    const auto has = [&](uint32_t flag) { return (operation.flags & flag) != 0; };
    return {{"name", operation.name},
            {"summary", text(operation.summary)},
            {"batch", has(MSB_OP_BATCH)},
            {"probe", has(MSB_OP_PROBE)},
            {"trapdoor", has(MSB_OP_TRAPDOOR)},
            {"uses_set", uses_set(operation)},
            {"uses_elements", uses_set(operation) || takes_items(operation)},
            {"raw_items", takes_raw_items(operation)},
            {"item_bytes", operation.item_bytes}};
}

Json describe(const Impl &impl) {
    Json operations = Json::array();
    for (const msb_operation &each : impl.operations) operations.push_back(describe(each));
    for (const msb_operation &each : composed_operations(impl)) {
        operations.push_back(describe(each));
        operations.back()["composed"] = true;
    }
    Json params = Json::object();
    Json types = Json::object();
    for (const msb_param_info &each : impl.params) {
        params[each.name] = text(each.summary);
        types[each.name] = each.type == MSB_PARAM_INTEGER ? "integer"
                           : each.type == MSB_PARAM_BYTES ? "bytes"
                                                          : "text";
    }
    return {{"name", impl.info.name},
            {"summary", text(impl.info.summary)},
            {"unavailable", text(impl.info.unavailable)},
            {"constant_time", text(impl.info.constant_time)},
            {"operations", operations},
            {"params", params},
            {"param_types", types}};
}

Json describe(const Scheme &scheme) {
    const msb_scheme &info = scheme.info;
    Json flags = Json::array();
    for (const auto &[flag, name] : {std::pair{MSB_SCHEME_YARDSTICK, "yardstick"},
                                     {MSB_SCHEME_BROKEN, "broken"},
                                     {MSB_SCHEME_TIMING_ONLY, "timing-only"},
                                     {MSB_SCHEME_LEGACY, "legacy"},
                                     {MSB_SCHEME_SETS_ONLY, "sets-only"},
                                     {MSB_SCHEME_TRUSTED_SETUP, "trusted-setup"},
                                     {MSB_SCHEME_NOT_COLLISION_FREE, "not-collision-free"}}) {
        if ((info.flags & flag) != 0) flags.push_back(name);
    }
    Json impls = Json::array();
    for (const Impl &impl : scheme.impls) impls.push_back(describe(impl));
    return {{"id", info.id},
            {"kind", kind_name(info.kind)},
            {"summary", text(info.summary)},
            {"family", info.family == nullptr ? info.id : info.family},
            {"source", text(info.source)},
            {"security_bits", std::isfinite(info.security_bits) ? info.security_bits : 0},
            {"assumption", text(info.assumption)},
            {"caveats", entries(info.caveats)},
            {"flags", flags},
            {"digest_bytes", info.digest_bytes},
            {"state_bytes", info.state_bytes},
            {"witness_bytes", info.witness_bytes},
            {"public_bytes", info.public_bytes},
            {"properties", describe(info.properties)},
            {"has_answers", info.known_answers != nullptr},
            {"impls", impls}};
}

} // namespace

void describe_command(const Arguments &arguments) {
    const Plugin plugin = load_plugin(arguments.at(0));
    Json schemes = Json::array();
    for (const Scheme &scheme : plugin.schemes) schemes.push_back(describe(scheme));
    emit({{"name", text(plugin.info.name)},
          {"libraries", describe(plugin.info.libraries)},
          {"schemes", schemes}});
}

} // namespace msb
