#include "commands/bench.hpp"
#include "commands/commands.hpp"

#include <benchmark/benchmark.h>

#include <sched.h>

namespace msb {

namespace {

/// Goes through the same sampler as every scheme, so it checks the whole path to a cycle count.
struct ChainWorkload final : Workload {
    Evidence prove() override { return {}; }
    [[nodiscard]] Pace pace() const override {
        return {.units_per_step = chain_block, .steps_per_pass = 512};
    }
    void prepare(size_t) override {}
    void run(size_t steps) override { CheckChain::run(steps); }
};

Json library_context() {
    const benchmark::CPUInfo &cpu = benchmark::CPUInfo::Get();
    Json caches = Json::array();
    for (const benchmark::CPUInfo::CacheInfo &cache : cpu.caches) {
        caches.push_back({{"type", cache.type},
                          {"level", cache.level},
                          {"size", cache.size},
                          {"num_sharing", cache.num_sharing}});
    }
    return {{"num_cpus", cpu.num_cpus},
            {"mhz_per_cpu", std::lround(cpu.cycles_per_second / 1e6)},
            {"cpu_scaling_enabled", cpu.scaling == benchmark::CPUInfo::ENABLED},
            {"caches", caches},
            {"load_avg", cpu.load_avg}};
}

} // namespace

void probe_command(const Arguments &) {
    const Bench bench;
    bench.host.arena().allocate(size_t{4} << 20);
    const PageReport pages = bench.host.arena().report();

    ChainWorkload chain;
    const Timing timing = time_workload(chain, bench.timer, bench.cycles, {0.001, 1000, 0.25});
    const ClockTraits &clock = bench.timer.traits();
    emit({{"pinned_cpu", sched_getcpu()},
          {"huge_pages",
           {{"source", pages.source},
            {"mapped_bytes", pages.mapped_bytes},
            {"huge_bytes", pages.huge_bytes}}},
          {"timer",
           {{"counter", counter_name},
            {"fence", bench.timer.fence_name()},
            {"overhead_ticks", clock.overhead},
            {"step_ticks", clock.step},
            {"ticks_per_second", clock.ticks_per_second},
            {"cycles_per_tick", timing.cycles_per_tick},
            {"issue_rate", timing.issue_rate},
            {"cycles_source", bench.cycles_source()},
            {"counter_problem", bench.cycles.problem()},
            {"calibration_chain", CalibrationChain::name},
            {"check_chain", CheckChain::name},
            {"check_expected", CheckChain::latency},
            {"check_measured", timing.sampled.ticks.centre * timing.cycles_per_tick}}},
          {"build",
           {{"compiler", MSB_COMPILER},
            {"build_type", MSB_BUILD_TYPE},
            {"sanitizers", MSB_SANITIZED != 0},
            {"google_benchmark", MSB_BENCHMARK_VERSION}}},
          {"google_benchmark", library_context()}});
}

} // namespace msb
