#include "core/memory.hpp"

#include "core/affinity.hpp"
#include "core/errors.hpp"

#include <gtest/gtest.h>

#include <sys/prctl.h>

#include <cstring>
#include <sstream>

namespace msb {
namespace {

TEST(Memory, ReadsOnlyItsOwnMappingFromSmaps) {
    const std::string text =
        "1000-200000 rw-p 0 00:00 0\nAnonHugePages:  8192 kB\n"
        "200000-600000 rw-p 0 00:00 0\nSize: 4096 kB\nAnonHugePages:  2048 kB\n"
        "FilePmdMapped: 0 kB\n"
        "a00000-c00000 rw-p 0 00:0f 1\nPrivate_Hugetlb: 2048 kB\n";
    for (const auto &[start, bytes] :
         {std::pair<uintptr_t, size_t>{0x200000, 2 << 20}, {0xa00000, 2 << 20}, {0x600000, 0}}) {
        std::istringstream smaps(text);
        EXPECT_EQ(huge_bytes_in_smaps(smaps, start), bytes);
    }
}

TEST(Memory, BlocksAreAlignedDisjointAndReused) {
    Arena arena(Pages::off);
    std::vector<std::pair<uint8_t *, size_t>> blocks;
    for (const size_t size : {1, 63, 65, 4097, 1 << 20, (3 << 20) + 1, 100}) {
        blocks.emplace_back(static_cast<uint8_t *>(arena.allocate(size)), size);
        EXPECT_EQ(reinterpret_cast<uintptr_t>(blocks.back().first) % 64, 0);
        std::memset(blocks.back().first, int(size % 251), size);
    }
    const size_t mapped = arena.report().mapped_bytes;
    for (const auto &[block, size] : blocks) {
        EXPECT_EQ(std::count(block, block + size, size % 251), size);
        arena.release(block, size);
        EXPECT_EQ(arena.allocate(size), block);
    }
    EXPECT_EQ(arena.report().mapped_bytes, mapped);
    EXPECT_EQ(arena.report().huge_bytes, 0);
}

TEST(Memory, ReportsWhatTheKernelWithholds) {
    if (prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0) GTEST_SKIP() << "cannot withhold huge pages";
    Arena prefers(Pages::prefer);
    prefers.allocate(1);
    if (prefers.report().source != "hugetlb") {
        EXPECT_EQ(prefers.report().huge_bytes, 0);
        EXPECT_THROW(Arena(Pages::require).allocate(1), Failure);
    }
    prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0);
}

TEST(Affinity, IsReadBack) {
    const std::vector<int32_t> allowed = allowed_cpus();
    pin_thread({allowed.back()});
    EXPECT_EQ(allowed_cpus(), std::vector{allowed.back()});
    // The kernel accepts this mask, and drops the CPU that does not exist.
    EXPECT_THROW(pin_thread({allowed.back(), 8000}), Failure);
    pin_thread(allowed);
}

} // namespace
} // namespace msb
