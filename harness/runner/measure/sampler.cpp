#include "measure/sampler.hpp"

#include <algorithm>
#include <cmath>

namespace msb {

namespace {

constexpr size_t most_samples = size_t{1} << 22;
constexpr double longest_warm_up_seconds = 0.05;
constexpr double longest_set_up_seconds = 1;
constexpr double finest_cycles = 0.1;
/// Both the samples and the calls in each, for Statistic::tenth_of_100.
constexpr size_t hundred = 100;

/// The steps in a sample, if one step takes `ticks`.
size_t steps_for(double ticks, const Pace &pace, const ClockTraits &clock, const Target &target) {
    if (target.statistic == Statistic::median_of_calls) return 1;
    // The overhead must stay under 10% even if the work speeds up a little after the warm-up.
    const double shortest = std::max({12 * clock.overhead, clock.step / target.precision,
                                      pace.least_seconds * clock.ticks_per_second});
    // A whole pass reads tables evenly, but may take only what leaves time for enough samples.
    const double affordable =
        target.budget_seconds * clock.ticks_per_second / 4 / double(target.least_samples);
    const double wanted = target.statistic == Statistic::tenth_of_100
                              ? double(hundred)
                              : std::min(double(pace.steps_per_pass), affordable / ticks);
    const double steps = std::max(std::ceil(shortest / ticks), wanted);
    return static_cast<size_t>(std::clamp(steps, 1.0, double(pace.most_steps)));
}

struct WarmedUp {
    size_t steps;
    double last_sample;
    double deadline;
};

/// Warms up while it finds the sample's length, from the least cost that a step has shown: first
/// calls are slow, and a length taken from them would be too short.
WarmedUp warm_up(Stopwatch &stopwatch, const Pace &pace, const ClockTraits &clock,
                 const Target &target) {
    // The first call may build tables, so the budget starts after it, unless it is so long that
    // such set-up cannot matter.
    const double cold = stopwatch.time(1) - clock.overhead;
    const bool slow = cold > longest_set_up_seconds * clock.ticks_per_second;
    const double start = slow ? 0 : stopwatch.seconds();
    const double deadline = start + target.budget_seconds;
    if (stopwatch.seconds() >= deadline) return {1, cold, deadline};

    const double until = start + std::min(target.budget_seconds / 10, longest_warm_up_seconds);
    double least = INFINITY;
    for (size_t steps = 1;;) {
        const double ticks = stopwatch.time(steps) - clock.overhead;
        // A sample that the bracket swamps only says that a step is short.
        const double trusted = std::max({ticks, clock.overhead, clock.step});
        least = std::min(least, trusted / double(steps));
        const size_t wanted = steps_for(least, pace, clock, target);
        const double now = stopwatch.seconds();
        if (now >= deadline || (wanted <= steps && now >= until)) return {steps, ticks, deadline};
        steps = std::clamp(wanted, steps, 8 * steps);
    }
}

bool precise(const Summary &summary, double precision, double finest) {
    const double allowed = std::max(precision * summary.centre, finest);
    return summary.interval && summary.centre - summary.interval->low <= allowed &&
           summary.interval->high - summary.centre <= allowed;
}

} // namespace

Sampled sample(Stopwatch &stopwatch, const Pace &pace, const ClockTraits &clock,
               const Target &target) {
    const auto [steps, last_sample, deadline] = warm_up(stopwatch, pace, clock, target);
    const auto units = static_cast<double>(steps * pace.units_per_step);
    std::vector<double> samples;
    const bool fixed = target.statistic == Statistic::tenth_of_100;
    const auto summary_now = [&] {
        return summarize(samples, clock.step / units, target.statistic);
    };
    const auto met = [&](const Summary &summary) {
        if (fixed) return samples.size() == hundred;
        return samples.size() >= target.least_samples &&
               precise(summary, target.precision, finest_cycles / stopwatch.cycles_per_tick());
    };

    if (stopwatch.seconds() >= deadline) {
        // One call can outlast the budget. It is then the only sample, and is not repeated.
        samples.push_back(last_sample / units);
    } else {
        stopwatch.restart();
        // Sorting after every sample would leave little time for sampling.
        size_t next_look = fixed ? hundred : target.least_samples;
        do {
            samples.push_back((stopwatch.time(steps) - clock.overhead) / units);
            if (samples.size() < next_look) continue;
            if (met(summary_now())) break;
            next_look += next_look / 4 + 1;
        } while (stopwatch.seconds() < deadline && samples.size() < most_samples);
    }

    Sampled result{summary_now(), samples.size(), steps * pace.units_per_step, ""};
    if (!met(result.ticks)) result.shortfall = "budget";
    if (10 * clock.overhead > result.ticks.centre * units + clock.overhead) {
        result.shortfall = "overhead";
    }
    return result;
}

} // namespace msb
