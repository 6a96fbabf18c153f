#include "core/affinity.hpp"

#include "core/errors.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <string>

namespace msb {

namespace {

/// Room for 8192 CPUs, the most that Linux can be configured for.
using Mask = std::array<cpu_set_t, 8>;

} // namespace

std::vector<int32_t> allowed_cpus() {
    Mask mask{};
    if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) {
        throw Failure(std::string("cannot read the CPU affinity: ") + std::strerror(errno));
    }
    std::vector<int32_t> cpus;
    for (size_t cpu = 0; cpu < 8 * sizeof mask; ++cpu) {
        if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(static_cast<int32_t>(cpu));
    }
    return cpus;
}

void pin_thread(std::vector<int32_t> cpus) {
    std::ranges::sort(cpus);
    Mask mask{};
    std::string cannot = "cannot pin to CPU";
    for (const int32_t cpu : cpus) {
        CPU_SET_S(cpu, sizeof mask, mask.data());
        cannot += " " + std::to_string(cpu);
    }
    if (sched_setaffinity(0, sizeof mask, mask.data()) != 0) {
        throw Failure(cannot + ": " + std::strerror(errno));
    }
    // The kernel quietly drops the CPUs that are outside the cpuset.
    if (allowed_cpus() != cpus || !std::ranges::binary_search(cpus, sched_getcpu())) {
        throw Failure(cannot + ": the affinity reads back differently");
    }
}

} // namespace msb
