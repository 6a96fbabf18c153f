// Pure functions of samples.
//
// Timings have a hard floor and a long tail of interruptions, so the estimate is the median and its
// interval assumes no distribution.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace msb {

struct Interval {
    double low;
    double high;
};

struct Summary {
    double median;
    double least;
    double greatest;
    std::optional<Interval> interval; ///< 99%, for the median. None below eight samples.
};

/// The largest k for which the k-th least and k-th greatest of n samples enclose the true median
/// with probability 99%, or 0. The count of samples below the median is Binomial(n, 1/2).
size_t interval_rank(size_t n);

/// `samples` must not be empty. The interval is widened to at least `step`, since a clock cannot
/// tell apart what lies within one of its steps.
Summary summarize(std::vector<double> samples, double step);

double median(std::vector<double> samples);

/// The amount by which a clock advances, from the differences that it showed over many delays.
double clock_step(std::vector<uint64_t> differences);

} // namespace msb
