#include "measure/leakage.hpp"
#include "commands/bench.hpp"
#include "commands/commands.hpp"

namespace msb {

void leakage_command(const Arguments &) {
    start_heartbeat();
    const Bench bench;
    for (const Json &entry : bench.job.at("cases")) {
        const Entry chosen(bench, entry);
        const std::vector<Observation> all =
            observe(chosen.factory, chosen.spec, bench.timer, entry.at("budget_seconds"));
        std::vector<std::pair<size_t, double>> growth;
        for (size_t count = all.size(); count >= 500; count /= 2) {
            growth.emplace(growth.begin(), count, largest_t(std::span(all).first(count)));
        }
        emit({{"samples", all.size()}, {"growth", growth}});
    }
}

} // namespace msb
