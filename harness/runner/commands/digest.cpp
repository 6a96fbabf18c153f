#include "digest/digest.hpp"
#include "commands/commands.hpp"
#include "commands/output.hpp"
#include "core/errors.hpp"
#include "digest/state_file.hpp"
#include "library/display.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>

namespace msb {

namespace {

/// One thread reads at a time, which more than these would only wait for.
constexpr size_t most_default_threads = 16;

struct Job {
    std::string plugin_folder;
    std::vector<std::string> plugins;
    Request request;
    Reading reading{.threads = 0};
    std::vector<Source> states;
    std::optional<std::string> save;
    bool native = false;

    void set(const std::string &name, const std::string &value) {
        if (name == "plugins") plugin_folder = value;
        if (name == "plugin") plugins.push_back(value);
        if (name == "scheme") request.scheme = value;
        if (name == "impl") request.impl = value;
        if (name == "param") request.params.push_back(value);
        if (name == "format") reading.format = parse_format(value);
        if (name == "null") reading.separator = '\0';
        if (name == "batch") reading.batch = parse_integer(value, name);
        if (name == "threads") reading.threads = parse_integer(value, name);
        if (name == "add") reading.sources.push_back({value, Sign::add});
        if (name == "remove") reading.sources.push_back({value, Sign::remove});
        if (name == "merge") states.push_back({value, Sign::add});
        if (name == "subtract") states.push_back({value, Sign::remove});
        if (name == "save") save = value;
        if (name == "native") native = true;
        if (name == "raw-key") {
            std::ifstream file(value, std::ios::binary);
            if (!file) throw Failure("the key did not reach the runner");
            request.key = Bytes(std::istreambuf_iterator<char>(file), {});
        }
    }
};

/// Refuses what the scheme cannot do before any element is read, and settles the threads.
void prepare(Job &job, const Set &set, const Host &host) {
    Reading &reading = job.reading;
    const bool removes = std::ranges::count(reading.sources, Sign::remove, &Source::sign) > 0;
    if (!set.is_multiset() &&
        (reading.format == Format::counts || removes || !job.states.empty())) {
        throw UsageError("an accumulator is built from all its elements at once: it takes no "
                         "multiplicities, removals or saved states");
    }
    if (removes) set.require("remove");
    if (job.save) {
        set.require("save");
        require_state_target(*job.save);
    }
    if (reading.threads == 0) {
        const bool merges = set.recipe().impl->has("merge");
        reading.threads = merges ? std::min(host.cpus().size(), most_default_threads) : 1;
    } else if (reading.threads > 1 && set.is_multiset()) {
        set.require("merge");
    }
}

void merge_state(Set &set, const Source &source, const Saved &saved) {
    try {
        Set other = set.empty_twin();
        other.load(saved);
        set.merge(source.sign, other);
    } catch (const UsageError &error) {
        throw UsageError(source.path + ": " + error.what());
    } catch (const Refusal &error) {
        throw UsageError(source.path + ": " + error.what());
    }
}

void run(Job job) {
    std::vector<Saved> states;
    states.reserve(job.states.size());
    for (const Source &source : job.states) states.push_back(read_state(source.path));
    if (!states.empty()) job.request = completed(job.request, states.front().identity);

    const Registry registry(job.plugin_folder, job.plugins);
    Host &host = Host::start(Pages::transparent);
    Set set(registry.recipe(job.request), host, job.reading.batch);
    prepare(job, set, host);
    const Saved *replaced = nullptr;
    for (size_t i = 0; i < states.size(); ++i) {
        merge_state(set, job.states[i], states[i]);
        std::error_code absent;
        if (job.save && std::filesystem::equivalent(job.states[i].path, *job.save, absent)) {
            replaced = &states[i];
        }
    }
    const size_t empty = read_into(set, job.reading);

    const Bytes digest = set.call("digest");
    print_line(job.native ? native_form(*set.recipe().scheme, digest) : to_hex(digest));
    for (const std::string &warning : set.warnings()) {
        std::fprintf(stderr, "msetbench: warning: %s\n", warning.c_str());
    }
    if (empty > 0) {
        std::fprintf(stderr, "msetbench: note: %zu empty %s%s taken as the empty element\n", empty,
                     Framing{job.reading.separator}.record(), empty == 1 ? " was" : "s were");
    }
    // Last, so that after any error the old state stands and the command can be repeated.
    if (job.save) write_state(*job.save, set.save(), replaced);
}

} // namespace

void digest_command(const Arguments &arguments) {
    Job job;
    for (const std::string &argument : arguments) {
        const size_t equals = argument.find('=');
        job.set(argument.substr(0, equals), argument.substr(equals + 1));
    }
    try {
        run(std::move(job));
    } catch (const Refusal &error) {
        throw UsageError(error.what());
    }
}

} // namespace msb
