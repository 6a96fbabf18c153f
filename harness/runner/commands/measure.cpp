// Each case is a Google Benchmark with manual time, whose one iteration is a round of our sampler.
// None of the library's code runs inside a timed bracket, so its build type does not matter.
#include "commands/bench.hpp"
#include "commands/commands.hpp"
#include "core/errors.hpp"

#include <benchmark/benchmark.h>

namespace msb {

namespace {

constexpr std::string_view refused_mark = "refused: ";

void record(benchmark::State &state, const Timing &timing, const Bench &bench) {
    const Summary &ticks = timing.sampled.ticks;
    const double ticks_per_second = bench.timer.traits().ticks_per_second;
    const PageReport pages = bench.host.arena().report();
    const double half_step =
        bench.timer.traits().step / 2 / double(timing.sampled.units_per_sample);
    // Without an interval, the round says only that its figure lies among its samples.
    const Interval range =
        ticks.interval.value_or(Interval{ticks.least - half_step, ticks.greatest + half_step});
    state.SetIterationTime(ticks.centre / ticks_per_second);
    state.counters["ticks"] = ticks.centre;
    state.counters["cycles"] = ticks.centre * timing.cycles_per_tick;
    state.counters["issue_rate"] = timing.issue_rate;
    state.counters["low_ns"] = range.low / ticks_per_second * 1e9;
    state.counters["high_ns"] = range.high / ticks_per_second * 1e9;
    state.counters["samples"] = double(timing.sampled.samples);
    state.counters["units_per_sample"] = double(timing.sampled.units_per_sample);
    state.counters["mapped_bytes"] = double(pages.mapped_bytes);
    state.counters["huge_bytes"] = double(pages.huge_bytes);
}

void measure_case(benchmark::State &state, const Bench &bench, const Json &entry) {
    const Entry chosen(bench, entry);
    const Case &spec = chosen.spec;
    // Threads that the plugin starts inherit this.
    const auto &cpus = bench.host.cpus();
    pin_thread({cpus.begin(), cpus.begin() + std::min(spec.threads, cpus.size())});

    const std::unique_ptr<Workload> workload = make_workload(chosen.factory, spec);
    Json label{{"cycles_source", bench.cycles_source()}};
    if (entry.at("prove")) {
        const Evidence evidence = workload->prove();
        label["fingerprint"] = evidence.fingerprint;
        label["sizes"] = evidence.sizes;
    }
    const Target target{entry.at("precision"), entry.at("least_samples"),
                        entry.at("budget_seconds"),
                        parse_statistic(entry.value("statistic", "median"))};
    while (state.KeepRunning()) {
        const Timing timing = time_workload(*workload, bench.timer, bench.cycles, target);
        record(state, timing, bench);
        label["shortfall"] = timing.sampled.shortfall;
    }
    state.SetLabel(label.dump().c_str());
}

/// Prints each run as soon as it ends, as strict JSON, and with its error if it has one: the
/// library's own reporter prints bare NaN, and the library's exit status ignores errors.
class EventReporter final : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            const std::string error = error_of(run);
            if (error.starts_with(refused_mark)) {
                emit({{"event", "skipped"}, {"reason", error.substr(refused_mark.size())}});
            } else if (!error.empty()) {
                emit({{"event", "failed"}, {"reason", error}});
            } else {
                Json event = Json::parse(run.report_label);
                event["event"] = "measured";
                event["ns"] = run.GetAdjustedRealTime();
                for (const auto &[name, counter] : run.counters) event[name] = counter.value;
                emit(event);
            }
        }
    }

  private:
    /// The field has a new name from version 1.8 on.
    template <class AnyRun> static std::string error_of(const AnyRun &run) {
        if constexpr (requires { run.skip_message; }) {
            return run.skip_message;
        } else {
            return run.error_message;
        }
    }
};

} // namespace

void measure_command(const Arguments &) {
    start_heartbeat();
    const Bench bench;
    for (const Json &entry : bench.job.at("cases")) {
        const std::string id = entry.at("id");
        const auto run = [&bench, &entry, id](benchmark::State &state) {
            emit({{"event", "begin"}, {"name", id}});
            try {
                measure_case(state, bench, entry);
            } catch (const Refusal &error) {
                state.SkipWithError((std::string(refused_mark) + error.what()).c_str());
            } catch (const std::exception &error) {
                state.SkipWithError(error.what());
            }
        };
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
        benchmark::RegisterBenchmark(id.c_str(), run)
            ->UseManualTime()
            ->Iterations(1)
            ->Repetitions(1)
            ->Unit(benchmark::kNanosecond);
    }
    EventReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "all");
}

} // namespace msb
