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

} // namespace msb
