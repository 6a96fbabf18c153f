#include "measure/statistics.hpp"

#include "core/errors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace msb {

namespace {

/// Student's t at 99.5%, by Fisher's expansion about the normal quantile. From 7 degrees of freedom
/// on it is within 0.2%.
double student_quantile(double freedom) {
    constexpr double z = 2.5758293;
    const double s = z * z;
    const double first = (s + 1) / 4;
    const double second = ((5 * s + 16) * s + 3) / 96;
    const double third = (((3 * s + 19) * s + 17) * s - 15) / 384;
    return z * (1 + (first + (second + third / freedom) / freedom) / freedom);
}

void take_mean(const std::vector<double> &samples, Summary &summary) {
    const auto n = static_cast<double>(samples.size());
    summary.centre = std::accumulate(samples.begin(), samples.end(), 0.0) / n;
    if (samples.size() < 8) return;
    double squares = 0;
    for (const double each : samples) squares += (each - summary.centre) * (each - summary.centre);
    const double reach = student_quantile(n - 1) * std::sqrt(squares / (n - 1) / n);
    summary.interval = {summary.centre - reach, summary.centre + reach};
}

void bound_quantile(const std::vector<double> &sorted, double quantile, Summary &summary) {
    const size_t n = sorted.size();
    const size_t below = interval_rank(n, quantile);
    const size_t above = interval_rank(n, 1 - quantile);
    if (below > 0 && above > 0) summary.interval = {sorted[below - 1], sorted[n - above]};
}

} // namespace

Statistic parse_statistic(std::string_view name) {
    if (name == "median") return Statistic::median;
    if (name == "mean") return Statistic::mean;
    if (name == "10th-of-100") return Statistic::tenth_of_100;
    if (name == "median-of-calls") return Statistic::median_of_calls;
    throw UsageError("unknown statistic " + std::string(name));
}

size_t interval_rank(size_t n, double quantile) {
    constexpr double tail = 0.005;
    const auto size = static_cast<double>(n);
    // More than ten standard deviations below the mean, all terms together are under 1e-21.
    auto k = static_cast<size_t>(std::max(0.0, size * quantile - 5 * std::sqrt(size)));
    for (double below = 0;; ++k) {
        const auto count = static_cast<double>(k);
        below += std::exp(std::lgamma(size + 1) - std::lgamma(count + 1) -
                          std::lgamma(size - count + 1) + count * std::log(quantile) +
                          (size - count) * std::log(1 - quantile));
        if (below > tail) return k;
    }
}

Summary summarize(std::vector<double> samples, double step, Statistic statistic) {
    std::ranges::sort(samples);
    const size_t n = samples.size();
    Summary summary{0, samples.front(), samples.back(), std::nullopt};
    if (statistic == Statistic::mean) {
        take_mean(samples, summary);
    } else if (statistic == Statistic::tenth_of_100) {
        summary.centre = samples[(n - 1) / 10];
        bound_quantile(samples, 0.1, summary);
    } else {
        summary.centre = (samples[(n - 1) / 2] + samples[n / 2]) / 2;
        bound_quantile(samples, 0.5, summary);
    }
    if (summary.interval) {
        summary.interval = {std::min(summary.interval->low, summary.centre - step / 2),
                            std::max(summary.interval->high, summary.centre + step / 2)};
    }
    return summary;
}

double median(std::vector<double> samples) { return summarize(std::move(samples), 0).centre; }

double clock_step(std::vector<uint64_t> differences) {
    // Interruptions give sparse, large differences that say nothing about the step.
    std::ranges::sort(differences);
    differences.resize(differences.size() * 9 / 10);
    const auto repeats = std::ranges::unique(differences);
    differences.erase(repeats.begin(), repeats.end());

    // A step need not be a whole number of ticks, so each multiple shows as up to three
    // neighbouring values. A longer run of neighbours means that the clock counts single ticks.
    std::vector<double> gaps;
    for (size_t i = 1, run_start = 0; i < differences.size(); ++i) {
        if (differences[i] - differences[i - 1] > 1) {
            gaps.push_back(static_cast<double>(differences[i] - differences[run_start]));
            run_start = i;
        } else if (i - run_start >= 3) {
            return 1;
        }
    }
    return gaps.empty() ? 1 : median(gaps);
}

} // namespace msb
