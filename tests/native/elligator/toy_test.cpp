// Exact uniformity: every outcome of the randomness, for every point of a tiny curve, through the
// template that GLS254 uses. Here the exceptional sums turn up all the time.
#include "ecmh/backends/portable.hpp"
#include "ecmh/setup.hpp"
#include "ecmh/support.hpp"
#include "elligator/binary/arithmetic.hpp"

#include <map>
#include <set>

namespace msb::elligator::binary {
namespace {

struct Lane : ecmh::PortableLane<Lane> {};

constexpr ecmh::Curve toys[] = {{"base_field", ecmh::toy7, "35", "4e"},
                                {"extension", ecmh::toy6, "0", "3", "1"},
                                {"other_extension", ecmh::toy6, "0", "1", "1"}};

using Key = std::pair<uint64_t, uint64_t>;
Key key(const Words &words) { return {words.w[0], words.w[1]}; }

class Toy : public ::testing::TestWithParam<const ecmh::Curve *> {
  protected:
    Toy() {
        const ecmh::CurveSetup setup = ecmh::setup_with_tables(
            ecmh::testing::host(), ecmh::Constants(curve), ecmh::Layout::blocks,
            ecmh::portable_tunings[curve.field], ecmh::default_block_bits, tables);
        if (curve.field == ecmh::toy7) {
            kernel = std::make_unique<KernelOf<Lane, ecmh::toy7>>(setup);
        } else {
            kernel = std::make_unique<KernelOf<Lane, ecmh::toy6>>(setup);
        }
        const ecmh::FieldSpec &field = ecmh::fields[curve.field];
        for (uint64_t i = 0; i < uint64_t{1} << field.m * field.degree; ++i) {
            Words x = elements.emplace_back(Words{{i % (1 << field.m), i >> field.m}});
            for (int sign = 0; sign < 2; ++sign, x.w[field.words - 1] ^= top_bit) {
                if (kernel->set_targets(&x, 1)) points.push_back(x);
            }
        }
    }

    Key recovered(const Words &u, const Words &v, Group group) {
        const Words string[] = {u, v};
        Words point;
        kernel->recover(string, 1, group, &point);
        return key(point);
    }

    /// How often each string comes of one attempt at each point of the group, with every choice.
    std::map<std::pair<Key, Key>, int> outcomes(Group group) {
        std::map<std::pair<Key, Key>, int> counts;
        std::set<Key> members;
        for (const Words &u : elements) {
            for (const Words &v : elements) members.insert(recovered(u, v, group));
        }
        EXPECT_EQ(members.size(), points.size() / (group == Group::prime ? 2 : 1));
        for (const Words &point : points) {
            if (!members.contains(key(point))) continue;
            EXPECT_TRUE(kernel->set_targets(&point, 1));
            for (int coins = 0; coins < (group == Group::prime ? 4 : 2); ++coins) {
                std::vector<Attempt> attempts;
                attempts.reserve(elements.size());
                for (const Words &u : elements) {
                    attempts.push_back({u, 0, (coins & 2) != 0, (coins & 1) != 0, false, {}});
                }
                kernel->attempt(attempts.data(), attempts.size());
                for (const Attempt &each : attempts) {
                    if (!each.found) continue;
                    EXPECT_EQ(recovered(each.u, each.v, group), key(point));
                    ++counts[{key(each.u), key(each.v)}];
                }
            }
        }
        return counts;
    }

    const ecmh::Curve &curve = *GetParam();
    std::vector<ecmh::StoredMap> tables;
    std::unique_ptr<Kernel> kernel;
    std::vector<Words> elements, points;
};

// So a point's representation is uniform among all the strings that decode to it.
TEST_P(Toy, EveryStringComesOfExactlyOneChoice) {
    for (const Group group : {Group::prime, Group::whole}) {
        const auto counts = outcomes(group);
        EXPECT_EQ(counts.size(), elements.size() * elements.size());
        for (const auto &[string, count] : counts) ASSERT_EQ(count, 1);
    }
}

TEST_P(Toy, ABatchRecoversAsSingleStringsDo) {
    for (const Group group : {Group::prime, Group::whole}) {
        for (const Words &u : elements) {
            std::vector<Words> strings, batch(elements.size());
            for (const Words &v : elements) strings.insert(strings.end(), {u, v});
            kernel->recover(strings.data(), batch.size(), group, batch.data());
            for (size_t i = 0; i < batch.size(); ++i) {
                ASSERT_EQ(key(batch[i]), recovered(u, elements[i], group));
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Curves, Toy, ::testing::Values(toys, toys + 1, toys + 2),
                         [](const auto &each) { return std::string(each.param->name); });

} // namespace
} // namespace msb::elligator::binary
