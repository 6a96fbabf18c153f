#include "measure/leakage.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace msb {
namespace {

/// Times near 1000 ticks with rare long interruptions; the fixed class is slower by `leak`.
std::vector<Observation> made_up(double leak, uint64_t seed) {
    std::mt19937_64 engine(seed);
    std::normal_distribution<double> noise(1000, 20);
    std::vector<Observation> all(20000);
    for (Observation &each : all) {
        each.fixed = engine() % 2 == 0;
        each.ticks = float(noise(engine) + (each.fixed ? leak : 0) + (engine() % 200 == 0) * 1e6);
    }
    return all;
}

TEST(Leakage, WelchsTIsSciPys) {
    std::vector<Observation> all;
    all.reserve(550);
    for (int i = 0; i < 150; ++i) all.push_back({float(i * i % 17 + 1), true});
    for (int i = 0; i < 400; ++i) all.push_back({float(i % 13), false});
    // scipy.stats.ttest_ind(fixed, random, equal_var=False)
    EXPECT_NEAR(welch_t(all, INFINITY), 6.19666422, 1e-6);
}

TEST(Leakage, FindsALeakThatInterruptionsHideFromThePlainTest) {
    const std::vector<Observation> all = made_up(3, 1);
    EXPECT_LT(std::abs(welch_t(all, INFINITY)), 4.5);
    EXPECT_GT(largest_t(all), 8);
}

TEST(Leakage, FindsNoneWhereThereIsNone) {
    for (uint64_t seed = 0; seed < 50; ++seed) EXPECT_LT(largest_t(made_up(0, seed)), 4.5) << seed;
}

} // namespace
} // namespace msb
