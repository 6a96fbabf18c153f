#include "measure/timer.hpp"

#include "core/errors.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <ctime>

namespace msb {

namespace {

/// Not slewed by NTP.
double wall_seconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}

/// The counter and the wall clock at one moment: the tightest of several tries.
std::pair<uint64_t, double> read_both_clocks() {
    std::pair<uint64_t, double> best;
    uint64_t tightest = UINT64_MAX;
    for (int i = 0; i < 16; ++i) {
        const uint64_t before = ticks_before<Fence::light>();
        const double seconds = wall_seconds();
        const uint64_t width = ticks_after<Fence::light>() - before;
        if (width < tightest) {
            tightest = width;
            best = {before + width / 2, seconds};
        }
    }
    return best;
}

class WorkloadStopwatch final : public Stopwatch {
  public:
    WorkloadStopwatch(Workload &workload, const Timer &timer, const EventCounter &cycles)
        : workload_(workload), timer_(timer), cycles_(cycles) {
        if (!counts()) return;
        std::vector<double> empty(101);
        for (double &each : empty) each = counted([] {}).cycles;
        counter_overhead_ = median(empty);
    }

    double time(size_t steps) override {
        on_progress();
        workload_.prepare(steps);
        const auto work = [&] { workload_.run(steps); };
        const auto [ticks, cycles] = counts() ? counted(work) : Counted{timer_.time(work), 0};
        if (counts()) record(ticks, std::max(cycles - counter_overhead_, 1.0));
        if (const double now = seconds(); now >= next_chain_) {
            const double speed = look_at_core();
            if (!counts()) record(ticks, net(ticks) * speed);
            next_chain_ = now + chain_period_seconds;
        }
        return ticks;
    }

    double seconds() override { return wall_seconds() - start_; }
    void restart() override {
        ticks_.clear();
        cycle_counts_.clear();
        issue_rates_.clear();
        next_chain_ = 0;
    }
    /// Each sample is converted at the speed of its own moment. The median speed would be wrong
    /// for the median sample when the core switches between two speeds.
    double cycles_per_tick() override { return median(cycle_counts_) / median(ticks_); }

    double issue_rate() {
        while (issue_rates_.size() < least_looks) look_at_core();
        std::ranges::sort(issue_rates_);
        return issue_rates_[issue_rates_.size() / 4];
    }

  private:
    static constexpr double chain_period_seconds = 100e-6;
    static constexpr size_t least_looks = 8;

    /// Notes the issue rate, and returns the cycles in a tick.
    double look_at_core() {
        const double speed = timer_.estimate_cycles_per_tick();
        issue_rates_.push_back(timer_.issued_per_tick() / speed);
        return speed;
    }
    void record(double ticks, double cycles) {
        ticks_.push_back(net(ticks));
        cycle_counts_.push_back(cycles);
    }

    struct Counted {
        double ticks;
        double cycles;
    };
    template <class Work> [[nodiscard]] Counted counted(const Work &work) const {
        const uint64_t before = cycles_.read();
        const double ticks = timer_.time(work);
        return {ticks, static_cast<double>(cycles_.read() - before)};
    }
    [[nodiscard]] double net(double ticks) const {
        return std::max(ticks - timer_.traits().overhead, 1.0);
    }
    [[nodiscard]] bool counts() const { return cycles_.problem().empty(); }

    Workload &workload_;
    const Timer &timer_;
    const EventCounter &cycles_;
    double counter_overhead_ = 0;
    double start_ = wall_seconds();
    double next_chain_ = 0;
    std::vector<double> ticks_;
    std::vector<double> cycle_counts_;
    std::vector<double> issue_rates_;
};

} // namespace

EventCounter::EventCounter(uint32_t type, uint64_t config) {
    perf_event_attr wanted{};
    wanted.size = sizeof wanted;
    wanted.type = type;
    wanted.config = config;
    wanted.exclude_kernel = 1;
    wanted.exclude_hv = 1;
    wanted.pinned = 1; // Never multiplexed, so never scaled
    file_ = static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0));
    if (file_ < 0) {
        problem_ = errno == EACCES || errno == EPERM ? "not permitted" : "not offered";
        return;
    }
    // Some hypervisors, and the other core type of a hybrid CPU, open a counter that stands still.
    uint64_t count = 0;
    CalibrationChain::run(1024);
    if (::read(file_, &count, sizeof count) != sizeof count || count == 0) {
        problem_ = "does not count";
    }
}

EventCounter::~EventCounter() {
    if (file_ >= 0) close(file_);
}

uint64_t EventCounter::read() const {
    uint64_t count = 0;
    if (::read(file_, &count, sizeof count) != sizeof count) {
        throw Failure("another program took the cycle counter");
    }
    return count;
}

Timer::Timer(const std::string &fence) : fence_(fence == "cpuid" ? Fence::cpuid : Fence::light) {
    if (fence_ == Fence::cpuid && !has_cpuid) throw UsageError("the cpuid fence needs x86-64");
    const auto [first_ticks, first_seconds] = read_both_clocks();

    std::vector<uint64_t> differences(4096);
    for (size_t i = 0; i < differences.size(); ++i) {
        differences[i] = static_cast<uint64_t>(bracket<Fence::light>([i] {
            for (size_t delay = i % 512; delay > 0; --delay) asm volatile("");
        }));
    }
    traits_.step = clock_step(differences);

    std::vector<double> empty(201);
    for (double &each : empty) each = time([] {});
    traits_.overhead = median(empty);

    // Each end is known to some tens of nanoseconds, which gives the rate to about 1e-5.
    while (wall_seconds() - first_seconds < 0.004) {
    }
    const auto [last_ticks, last_seconds] = read_both_clocks();
    traits_.ticks_per_second = double(last_ticks - first_ticks) / (last_seconds - first_seconds);
}

template <class Chain> double Timer::instructions_per_tick() const {
    // Two lengths, so that the bracket and the chain's start and end cancel.
    constexpr size_t blocks = 256;
    const double with_chain = bracket<Fence::light>([] { Chain::run(blocks + 1); });
    const double without = bracket<Fence::light>([] { Chain::run(1); });
    return blocks * chain_block / std::max(with_chain - without, 1.0);
}

double Timer::estimate_cycles_per_tick() const {
    return instructions_per_tick<CalibrationChain>() * CalibrationChain::latency;
}

double Timer::issued_per_tick() const { return instructions_per_tick<IdleChain>(); }

Timing time_workload(Workload &workload, const Timer &timer, const EventCounter &cycles,
                     const Target &target) {
    WorkloadStopwatch stopwatch(workload, timer, cycles);
    Sampled sampled = sample(stopwatch, workload.pace(), timer.traits(), target);
    return {std::move(sampled), stopwatch.cycles_per_tick(), stopwatch.issue_rate()};
}

} // namespace msb
