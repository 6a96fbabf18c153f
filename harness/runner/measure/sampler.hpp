// Decides how long a sample is and how many to take. It reads no clock itself.
#pragma once

#include "measure/statistics.hpp"
#include "measure/workload.hpp"

namespace msb {

struct ClockTraits {
    double overhead; ///< Ticks that an empty bracket shows
    double step;     ///< Ticks by which the clock advances
    double ticks_per_second;
};

struct Target {
    double precision; ///< Both ends of the interval lie within this share of the statistic
    size_t least_samples;
    double budget_seconds;
    Statistic statistic = Statistic::median;
};

class Stopwatch {
  public:
    virtual ~Stopwatch() = default;
    /// The ticks that `steps` steps took, with the bracket's overhead.
    virtual double time(size_t steps) = 0;
    /// Wall time since the case began.
    virtual double seconds() = 0;
    /// The warm-up is over: forget what was seen of the core's speed.
    virtual void restart() = 0;
    virtual double cycles_per_tick() = 0;
};

struct Sampled {
    Summary ticks; ///< For one unit, without the overhead
    size_t samples;
    size_t units_per_sample;
    std::string shortfall; ///< Empty if the target was met, else "budget" or "overhead"
};

Sampled sample(Stopwatch &stopwatch, const Pace &pace, const ClockTraits &clock,
               const Target &target);

} // namespace msb
