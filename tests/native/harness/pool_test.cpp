#include "measure/pool.hpp"

#include <gtest/gtest.h>

#include <set>

namespace msb {
namespace {

size_t distinct(std::span<const msb_bytes> items) {
    std::set<Bytes> seen;
    for (const msb_bytes &item : items) seen.insert(copy_of(item));
    return seen.size();
}

TEST(Pool, LengthsCoverTheirRange) {
    Arena arena(Pages::heap);
    const Pool pool(arena, {.operation = "", .shortest = 1, .longest = 64}, 1024,
                    Pool::Layout::apart);
    std::set<size_t> lengths;
    for (const msb_bytes &item : pool.items()) lengths.insert(item.size);
    EXPECT_EQ(lengths.size(), 64);
    EXPECT_EQ(*lengths.begin(), 1);
}

TEST(Pool, OverlappingElementsStillDiffer) {
    Arena arena(Pages::heap);
    const Case spec{.operation = "", .shortest = 100000, .longest = 100000};
    EXPECT_EQ(distinct(Pool(arena, spec, 50, Pool::Layout::overlapping).items()), 50);
}

TEST(Pool, RepeatsStayWithinTheirGroup) {
    Arena arena(Pages::heap);
    const Pool pool(arena, {.operation = "", .duplicates = 0.9}, 16 * 500, Pool::Layout::apart, 16);
    size_t total = 0;
    for (size_t at = 0; at < 16 * 500; at += 16) total += distinct(pool.items().subspan(at, 16));
    EXPECT_NEAR(double(total) / 500, 1 + 15 * 0.1, 0.2);
}

TEST(Pool, ASmallSetIsRepeatedToFillABatch) {
    Arena arena(Pages::heap);
    Pool pool(arena, {.operation = ""}, 100, Pool::Layout::apart);
    pool.repeat_to(arena, 1024);
    EXPECT_EQ(pool.items().size(), 1024);
    EXPECT_EQ(distinct(pool.items()), 100);
}

} // namespace
} // namespace msb
