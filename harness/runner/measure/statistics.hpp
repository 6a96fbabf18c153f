// Pure functions of samples.
//
// Timings have a hard floor and a long tail of interruptions, so the usual estimate is the median,
// whose interval assumes no distribution. The others are those of particular papers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace msb {

struct Interval {
    double low;
    double high;
};

enum class Statistic {
    median,
    mean,
    tenth_of_100,   ///< The tenth fastest of 100 samples, each of at least 100 calls
    median_of_calls ///< Each sample is one call, so that slow calls are not averaged into it
};

/// Throws UsageError.
Statistic parse_statistic(std::string_view name);

struct Summary {
    double centre; ///< The statistic
    double least;
    double greatest;
    std::optional<Interval> interval; ///< 99%. None below eight samples, or 51 for a decile.
};

/// The largest k for which the k-th least of n samples is above the true quantile with probability
/// at most 0.5%, or 0. The count of samples below that quantile is Binomial(n, quantile).
size_t interval_rank(size_t n, double quantile = 0.5);

/// `samples` must not be empty. The interval is widened to at least `step`, since a clock cannot
/// tell apart what lies within one of its steps.
Summary summarize(std::vector<double> samples, double step,
                  Statistic statistic = Statistic::median);

double median(std::vector<double> samples);

/// The amount by which a clock advances, from the differences that it showed over many delays.
double clock_step(std::vector<uint64_t> differences);

} // namespace msb
