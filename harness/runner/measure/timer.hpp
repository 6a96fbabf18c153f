// The timed bracket, and what is known about its clock.
#pragma once

#include "measure/sampler.hpp"
#include "measure/ticks.hpp"

namespace msb {

/// A count from perf_event_open for this thread, in user mode.
class EventCounter {
  public:
    EventCounter(uint32_t type, uint64_t config);
    ~EventCounter();
    EventCounter(const EventCounter &) = delete;
    EventCounter &operator=(const EventCounter &) = delete;

    /// Empty if it counts, else why not.
    [[nodiscard]] const std::string &problem() const { return problem_; }
    /// Throws Failure if the counter was taken away.
    [[nodiscard]] uint64_t read() const;

  private:
    int file_;
    std::string problem_;
};

class Timer {
  public:
    /// Measures the clock, so the thread should be pinned first. `fence` is "lfence" or "cpuid".
    explicit Timer(const std::string &fence);

    template <class Work> [[nodiscard]] double time(const Work &work) const {
        return fence_ == Fence::cpuid ? bracket<Fence::cpuid>(work) : bracket<Fence::light>(work);
    }

    /// Times the calibration chain once.
    [[nodiscard]] double estimate_cycles_per_tick() const;

    /// Times the idle chain once.
    [[nodiscard]] double issued_per_tick() const;

    [[nodiscard]] const ClockTraits &traits() const { return traits_; }
    [[nodiscard]] const char *fence_name() const {
        return fence_ == Fence::cpuid ? "cpuid" : light_fence_name;
    }

  private:
    template <class Chain> [[nodiscard]] double instructions_per_tick() const;

    template <Fence fence, class Work> static double bracket(const Work &work) {
        const uint64_t before = ticks_before<fence>();
        work();
        return static_cast<double>(ticks_after<fence>() - before);
    }

    Fence fence_;
    ClockTraits traits_{};
};

struct Timing {
    Sampled sampled;
    double cycles_per_tick;
    /// Idle instructions a cycle, which the core reached in three looks out of four.
    double issue_rate;
};

/// Samples a workload. Cycles come from `cycles` if it counts, and otherwise from the calibration
/// chain, run between the samples because the core's speed drifts within seconds.
Timing time_workload(Workload &workload, const Timer &timer, const EventCounter &cycles,
                     const Target &target);

} // namespace msb
