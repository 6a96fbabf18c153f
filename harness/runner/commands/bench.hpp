// The pinned process in which a job is timed.
#pragma once

#include "commands/json.hpp"
#include "core/affinity.hpp"
#include "measure/timer.hpp"

#include <linux/perf_event.h>

#include <iostream>

namespace msb {

struct Bench {
    Json job = Json::parse(std::cin);
    Host &host = pinned_host(job);
    Timer timer{job.at("fence").get<std::string>()};
    EventCounter cycles{PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES};

    [[nodiscard]] std::string cycles_source() const {
        return cycles.problem().empty() ? "counter" : "estimated";
    }

  private:
    /// Pinning comes first, so that memory is local to the core and the clock is that core's.
    static Host &pinned_host(const Json &job) {
        const std::vector<int32_t> cpus = job.at("cpus");
        pin_thread({cpus.at(0)});
        return Host::start(parse_pages(job.at("huge_pages")), cpus);
    }
};

/// One case of a job, with its plugin loaded.
struct Entry {
    Entry(const Bench &bench, const Json &entry)
        : plugin(load_plugin(entry.at("plugin"))),
          impl(plugin.scheme(entry.at("scheme").get<std::string>())
                   .impl(entry.at("impl").get<std::string>())),
          factory{&impl, &bench.host, Params(impl, entry.at("params"))},
          spec{.operation = entry.at("operation"),
               .shortest = entry.at("shortest"),
               .longest = entry.at("longest"),
               .batch_size = entry.at("batch_size"),
               .set_size = entry.at("set_size"),
               .threads = entry.at("threads"),
               .duplicates = entry.at("duplicates"),
               .seconds_for_inputs = entry.at("budget_seconds").get<double>() / 2,
               .seconds_for_whole_set = entry.at("whole_budget_seconds"),
               .seed = bench.job.at("round"),
               .stash = entry.value("stash", "")} {}

    Plugin plugin;
    const Impl &impl;
    Factory factory;
    Case spec;
};

} // namespace msb
