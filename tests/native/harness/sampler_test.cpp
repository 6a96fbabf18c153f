// The sampler on a made-up clock, whose true costs are known.
#include "measure/sampler.hpp"

#include "measure/timer.hpp"

#include <gtest/gtest.h>

#include <linux/perf_event.h>

#include <cmath>
#include <functional>
#include <random>

namespace msb {
namespace {

constexpr ClockTraits fine_clock{40, 1, 1e9};
constexpr Target paper{0.001, 1000, 5};

class MadeUp final : public Stopwatch {
  public:
    /// `cost` gives the ticks of one step, from the number of the sample.
    MadeUp(ClockTraits clock, std::function<double(size_t)> cost)
        : clock_(clock), cost_(std::move(cost)) {}

    double time(size_t steps) override {
        const double start = now_;
        now_ += clock_.overhead + double(steps) * cost_(calls++);
        return (std::floor(now_ / clock_.step) - std::floor(start / clock_.step)) * clock_.step;
    }
    double seconds() override { return now_ / clock_.ticks_per_second; }
    void restart() override {}
    double cycles_per_tick() override { return 1.5; }

    Sampled run(const Target &target, const Pace &pace = {}) {
        return sample(*this, pace, clock_, target);
    }

    size_t calls = 0;

  private:
    ClockTraits clock_;
    std::function<double(size_t)> cost_;
    double now_ = 0;
};

TEST(Sampler, SubtractsTheOverheadAndKeepsItUnderATenth) {
    const ClockTraits trapping{13000, 1, 1e9};
    const Sampled result = MadeUp(trapping, [](size_t) { return 7; }).run(paper);
    EXPECT_EQ(result.ticks.centre, 7);
    EXPECT_GE(result.units_per_sample * 7, 10 * 13000);
    EXPECT_GE(result.samples, 1000);
    EXPECT_EQ(result.shortfall, "");
}

TEST(Sampler, GivesCostsForOneUnit) {
    const Sampled result =
        MadeUp(fine_clock, [](size_t) { return 64 * 500; }).run(paper, {.units_per_step = 64});
    EXPECT_EQ(result.ticks.centre, 500);
}

TEST(Sampler, TakesAHundredSamplesOfAHundredCallsForTheTenthFastest) {
    const auto cost = [](size_t call) { return 5000 + double(call % 100); };
    const Sampled result = MadeUp(fine_clock, cost).run({0.01, 8, 5, Statistic::tenth_of_100});
    EXPECT_EQ(result.ticks.centre, 5009);
    EXPECT_EQ(result.samples, 100);
    EXPECT_EQ(result.units_per_sample, 100);
    EXPECT_EQ(result.shortfall, "");
}

TEST(Sampler, TellsTheMeanFromTheMedianOfCalls) {
    const auto cost = [](size_t call) { return call % 4 == 0 ? 5000 : 1000; };
    const auto run = [&](Statistic statistic) {
        return MadeUp(fine_clock, cost).run({0.01, 100, 5, statistic}, {.steps_per_pass = 16});
    };
    EXPECT_NEAR(run(Statistic::mean).ticks.centre, 2000, 20);
    EXPECT_EQ(run(Statistic::median_of_calls).ticks.centre, 1000);
    EXPECT_EQ(run(Statistic::median_of_calls).units_per_sample, 1);
}

TEST(Sampler, IgnoresAColdStartAndInterruptions) {
    const auto cost = [](size_t call) { return call < 3 ? 1e6 : call % 7 == 0 ? 9000 : 300; };
    const Sampled result = MadeUp(fine_clock, cost).run(paper);
    EXPECT_EQ(result.ticks.centre, 300);
    EXPECT_GE(result.units_per_sample * 300, 1000) << "sized by the cold calls";
    EXPECT_EQ(result.shortfall, "");
}

TEST(Sampler, MakesSamplesLongEnoughForACoarseClock) {
    const Sampled result = MadeUp({52, 26, 1e9}, [](size_t) { return 211.3; }).run(paper);
    const double step = 26.0 / double(result.units_per_sample);
    EXPECT_NEAR(result.ticks.centre, 211.3, 0.2113);
    EXPECT_LE(step, 0.2113);
    EXPECT_GE(result.ticks.interval->high - result.ticks.interval->low, step * 0.999);
}

TEST(Sampler, CoversAWholePassWhenThereIsTime) {
    const auto cost = [](size_t) { return 500; };
    EXPECT_EQ(MadeUp(fine_clock, cost).run(paper, {.steps_per_pass = 1024}).units_per_sample, 1024);
}

TEST(Sampler, GoesOnUntilNoisySamplesArePreciseEnough) {
    std::mt19937_64 engine(3);
    std::lognormal_distribution<double> noise(0, 0.05);
    const Sampled result =
        MadeUp(fine_clock, [&](size_t) { return 5000 * noise(engine); }).run(paper);
    EXPECT_GT(result.samples, 15000); // (2.576 * 1.253 * 0.05 / 0.001)^2 is 26,000
    EXPECT_LE(result.ticks.interval->low, 5000);
    EXPECT_GE(result.ticks.interval->high, 5000);
    EXPECT_LE(result.ticks.interval->high - result.ticks.interval->low, 10.01);
    EXPECT_EQ(result.shortfall, "");
}

TEST(Sampler, ATenthOfACycleIsPreciseEnough) {
    const auto cost = [](size_t call) { return 2 + 0.02 * double(call % 2); };
    EXPECT_EQ(MadeUp(fine_clock, cost).run(paper).shortfall, "");
}

TEST(Sampler, StopsAtTheBudgetWithTheIntervalItHas) {
    MadeUp clock(fine_clock, [](size_t call) { return call % 2 == 0 ? 1e6 : 2e6; });
    const Sampled result = clock.run(paper);
    EXPECT_EQ(result.shortfall, "budget");
    EXPECT_EQ(result.ticks.interval->low, 1e6);
    EXPECT_EQ(result.ticks.interval->high, 2e6);
    EXPECT_NEAR(clock.seconds(), 5, 0.01);
}

TEST(Sampler, ACallLongerThanTheBudgetRunsOnce) {
    MadeUp clock(fine_clock, [](size_t) { return 9e9; });
    const Sampled result = clock.run(paper);
    EXPECT_EQ(clock.calls, 1);
    EXPECT_EQ(result.ticks.centre, 9e9);
    EXPECT_FALSE(result.ticks.interval);
    EXPECT_EQ(result.shortfall, "budget");
}

TEST(Sampler, SetUpInTheFirstCallIsNotTheResultEvenIfItOutlastsTheBudget) {
    const auto cost = [](size_t call) { return call == 0 ? 3e7 : 1000; };
    EXPECT_EQ(MadeUp(fine_clock, cost).run({0.01, 8, 0.01}).ticks.centre, 1000);
}

TEST(Sampler, SaysSoWhenItCannotRepeatEnough) {
    const auto cost = [](size_t) { return 20; };
    EXPECT_EQ(MadeUp(fine_clock, cost).run(paper, {.most_steps = 4}).shortfall, "overhead");
}

struct Spin final : Workload {
    Evidence prove() override { return {}; }
    [[nodiscard]] Pace pace() const override { return {}; }
    void prepare(size_t) override {}
    void run(size_t steps) override { CheckChain::run(4096 * steps); }
};

TEST(Timer, TakesCyclesFromACounterWhenThereIsOne) {
    // Few test machines have a cycle counter. A counter of page faults takes the same path, and
    // shows by standing still that it is not to be trusted.
    EXPECT_NE(EventCounter(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ).problem(), "");

    // The task clock counts nanoseconds, which no chain estimate would be taken for.
    const EventCounter nanoseconds(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    if (!nanoseconds.problem().empty()) GTEST_SKIP() << "perf events: " << nanoseconds.problem();
    const Timer timer("lfence");
    Spin spin;
    const Timing timing = time_workload(spin, timer, nanoseconds, {0.01, 100, 0.2});
    EXPECT_NEAR(timing.cycles_per_tick * timer.traits().ticks_per_second / 1e9, 1, 0.25);
}

} // namespace
} // namespace msb
