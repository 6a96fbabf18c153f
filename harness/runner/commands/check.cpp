#include "check/laws.hpp"
#include "check/script.hpp"
#include "commands/commands.hpp"
#include "commands/json.hpp"
#include "measure/workload.hpp"

namespace msb {

namespace {

/// The laws of the kind, then each operation as it will be timed, on a small case.
Transcript check_behaviour(const Factory &factory, bool quick, const Announce &announce) {
    const Impl &impl = *factory.impl;
    Transcript transcript;
    if (impl.kind == MSB_KIND_MULTISET_HASH) {
        transcript = check_multiset_laws(factory, quick, announce);
    } else if (impl.kind == MSB_KIND_ACCUMULATOR) {
        transcript = check_accumulator_laws(factory, announce);
    }
    for (const msb_operation &operation : impl.operations) {
        announce(std::string("the operation ") + operation.name);
        const Case small{.operation = operation.name,
                         .shortest = 8,
                         .longest = 200,
                         .batch_size = 19,
                         .set_size = 5,
                         .pool_size = impl.kind == MSB_KIND_ACCUMULATOR ? 2U : 19U};
        const Evidence evidence = make_workload(factory, small)->prove();
        if (!evidence.fingerprint.empty()) transcript[operation.name] = evidence.fingerprint;
    }
    return transcript;
}

} // namespace

void check_command(const Arguments &arguments) {
    start_heartbeat();
    const Plugin plugin = load_plugin(arguments.at(0));
    const Scheme &scheme = plugin.scheme(arguments.at(1));
    const Impl &impl = scheme.impl(arguments.at(2));
    Host &host = Host::start(Pages::heap);

    emit({{"event", "begin"}, {"name", "the known answers"}});
    std::vector<const char *> scripts{scheme.info.known_answers};
    if (arguments.size() > 3) {
        scripts.push_back(load_plugin(arguments[3]).scheme(scheme.info.id).info.known_answers);
    }
    size_t answers = 0;
    for (const char *script : scripts) {
        if (script != nullptr) answers += check_known_answers(impl, host, script);
    }
    require(answers > 0, "it has no known answer to be checked against");

    std::vector<std::vector<std::string>> variants{{}};
    for (const msb_param_info &param : impl.params) {
        if (param.example != nullptr) {
            variants.push_back({std::string(param.name) + "=" + param.example});
        }
    }
    Transcript transcript;
    for (const std::vector<std::string> &settings : variants) {
        const std::string with = settings.empty() ? "" : " with " + settings.front();
        std::string doing;
        const Announce announce = [&](const std::string &name) {
            doing = name + with;
            emit({{"event", "begin"}, {"name", doing}});
        };
        try {
            const Factory factory{&impl, &host, Params(impl, settings)};
            for (const auto &[what, print] :
                 check_behaviour(factory, !settings.empty(), announce)) {
                transcript[what + with] = print;
            }
        } catch (const std::runtime_error &error) {
            throw Failure("it fails " + doing + ": " + error.what());
        }
    }
    emit({{"event", "checked"}, {"answers", answers}, {"transcript", transcript}});
}

} // namespace msb
