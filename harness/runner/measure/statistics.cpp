#include "measure/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace msb {

size_t interval_rank(size_t n) {
    constexpr double tail = 0.005;
    const auto size = static_cast<double>(n);
    // More than ten standard deviations below the mean, all terms together are under 1e-21.
    auto k = static_cast<size_t>(std::max(0.0, size / 2 - 5 * std::sqrt(size)));
    for (double below = 0;; ++k) {
        const auto count = static_cast<double>(k);
        below += std::exp(std::lgamma(size + 1) - std::lgamma(count + 1) -
                          std::lgamma(size - count + 1) - size * std::log(2.0));
        if (below > tail) return k;
    }
}

Summary summarize(std::vector<double> samples, double step) {
    std::ranges::sort(samples);
    const size_t n = samples.size();
    Summary summary{(samples[(n - 1) / 2] + samples[n / 2]) / 2, samples.front(), samples.back(),
                    std::nullopt};
    if (const size_t k = interval_rank(n); k > 0) {
        summary.interval = {std::min(samples[k - 1], summary.median - step / 2),
                            std::max(samples[n - k], summary.median + step / 2)};
    }
    return summary;
}

double median(std::vector<double> samples) { return summarize(std::move(samples), 0).median; }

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
