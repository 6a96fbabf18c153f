#include "measure/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

namespace msb {
namespace {

TEST(Statistics, RanksAreTheBinomialQuantiles) {
    // scipy.stats.binom.ppf(0.005, n, 0.5)
    const std::pair<size_t, size_t> known[] = {{1, 0},  {7, 0},    {8, 1},      {11, 1},
                                               {12, 2}, {100, 37}, {1000, 459}, {1000000, 498712}};
    for (const auto &[n, rank] : known) EXPECT_EQ(interval_rank(n), rank) << n;
}

TEST(Statistics, TheTenthFastestOfAHundred) {
    std::vector<double> samples(100);
    std::iota(samples.rbegin(), samples.rend(), 1);
    const Summary summary = summarize(samples, 0, Statistic::tenth_of_100);
    EXPECT_EQ(summary.centre, 10);
    // scipy.stats.binom.ppf([0.005, 0.995], 100, 0.1) is 3 and 18.
    EXPECT_EQ(summary.interval->low, 3);
    EXPECT_EQ(summary.interval->high, 19);
    samples.resize(50);
    EXPECT_FALSE(summarize(samples, 0, Statistic::tenth_of_100).interval);
}

TEST(Statistics, TheMeanHasStudentsInterval) {
    // scipy.stats.t.interval(0.99, 7, loc=7, scale=scipy.stats.sem(samples))
    const Summary summary = summarize({1, 2, 3, 4, 5, 6, 7, 28}, 0, Statistic::mean);
    EXPECT_EQ(summary.centre, 7);
    EXPECT_NEAR(summary.interval->high, 17.786, 0.02);
    EXPECT_NEAR(summary.interval->low, -3.786, 0.02);
}

TEST(Statistics, SummaryOfKnownSamples) {
    std::vector<double> samples(100);
    std::iota(samples.rbegin(), samples.rend(), 1);
    samples.front() = 1e9;
    const Summary summary = summarize(samples, 0);
    EXPECT_EQ(summary.centre, 50.5);
    EXPECT_EQ(summary.interval->low, 37);
    EXPECT_EQ(summary.interval->high, 64);
    EXPECT_EQ(median({5, 1, 900}), 5);
}

TEST(Statistics, NoIntervalBelowEightSamples) {
    EXPECT_FALSE(summarize(std::vector<double>(7, 3.0), 1).interval);
    EXPECT_TRUE(summarize(std::vector<double>(8, 3.0), 1).interval);
}

TEST(Statistics, IntervalIsNeverNarrowerThanAStep) {
    const Interval interval = *summarize(std::vector<double>(1000, 520.0), 26).interval;
    EXPECT_EQ(interval.low, 507);
    EXPECT_EQ(interval.high, 533);
}

TEST(Statistics, IntervalCoversTheMedianOfASkewedDistribution) {
    std::mt19937_64 engine(1);
    std::exponential_distribution<double> tail(1);
    int misses = 0;
    for (int trial = 0; trial < 4000; ++trial) {
        std::vector<double> samples(100);
        for (double &each : samples) each = tail(engine);
        const Interval interval = *summarize(samples, 0).interval;
        misses += interval.low > std::log(2.0) || interval.high < std::log(2.0) ? 1 : 0;
    }
    // At n = 100 the exact rate is 0.66%, which is 26 of 4000.
    EXPECT_LE(misses, 40);
    EXPECT_GE(misses, 10);
}

TEST(Statistics, FindsTheStepOfAClock) {
    for (const double step : {1.0, 2.0, 22.5, 26.0, 41.67}) {
        std::vector<uint64_t> differences;
        for (int i = 0; i < 4000; ++i) {
            const auto shown = [&](double time) {
                return uint64_t(std::floor(time / step) * step);
            };
            const double start = 1000.3 * i;
            differences.push_back(shown(start + 40 + i % 500 + (i % 97 == 0 ? 7001.0 * i : 0)) -
                                  shown(start));
        }
        EXPECT_NEAR(clock_step(differences), step, 0.7) << step;
    }
}

} // namespace
} // namespace msb
