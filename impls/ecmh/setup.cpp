#include "ecmh/setup.hpp"

#include <algorithm>
#include <map>

namespace msb::ecmh {

PointKernel::~PointKernel() = default;

CurveSetup setup_with_tables(sdk::Host host, const Constants &constants, Layout layout,
                             const Tuning &tuning, int half_trace_bits,
                             std::vector<StoredMap> &maps) {
    CurveSetup setup = constants.setup();
    const FieldSpec &field = fields[setup.field];
    const auto keep = [&](const Columns &columns, int block_bits) {
        return maps.emplace_back(host, field, columns, layout, block_bits).view();
    };
    setup.frame.half_trace = keep(constants.half_trace(Constants::Scale::one), half_trace_bits);

    std::map<int, LinearMap> tables;
    std::vector<int> members = {1};
    for (const auto [added, table] : tuning.steps) {
        if (added == 0) break;
        if (table != 0 && !tables.contains(table)) {
            tables[table] = keep(multi_square(setup.field, table), tuning.multi_square_bits);
        }
        const int uses = table == 0 ? 0 : added / table;
        setup.steps[setup.step_count++] = {
            .earlier = static_cast<int>(std::ranges::find(members, added) - members.begin()),
            .map = tables[table],
            .map_uses = uses,
            .squarings = added - uses * table};
        members.push_back(members.back() + added);
    }
    return setup;
}

} // namespace msb::ecmh
