// What the plugin's interface cannot reach: the kernel in AVX-512's shape, and the pool's threads.
#include "fasthash/fasthash.hpp"
#include "fasthash/kernel.hpp"
#include "fasthash/software.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <random>
#include <set>

namespace msb::fasthash {
namespace {

struct TwoChunks {
    using Single = Apart<SoftwareBlock, 1>;
    struct Vec {
        Single::Vec first, second;
        Vec operator^(const Vec &other) const {
            return {first ^ other.first, second ^ other.second};
        }
    };
    static constexpr size_t chunks = 2, width = 8;

    static Vec repeat(const Pair &pair) { return {Single::repeat(pair), Single::repeat(pair)}; }
    static Vec load(const Pair *pairs) { return {Single::load(pairs), Single::load(pairs + 1)}; }
    static Vec blocks(const uint8_t *data) {
        return {Single::blocks(data), Single::blocks(data + chunk_bytes)};
    }
    static Vec round(Vec x, Vec key) {
        return {Single::round(x.first, key.first), Single::round(x.second, key.second)};
    }
    template <int I, int J> static Vec product(Vec x, Vec y) {
        return {Single::product<I, J>(x.first, y.first), Single::product<I, J>(x.second, y.second)};
    }
    static Vec up(Vec x) { return {Single::up(x.first), Single::up(x.second)}; }
    static Vec down(Vec x) { return {Single::down(x.first), Single::down(x.second)}; }
    static Single::Vec single(Vec x) { return x.first ^ x.second; }
};

TEST(FastHash, TwoChunksInAVectorAgreeWithOne) {
    const Backend wide{Kernel<TwoChunks>::multiply, Kernel<TwoChunks>::absorb, portable.stream};
    FastHash tested(wide, default_key(), 1, {}), reference(portable, default_key(), 1, {});
    std::mt19937 random(0);
    for (const size_t size : {0, 17, 8191, 8192, 8721, 16383, 16384, 24576, 41500}) {
        std::vector<uint8_t> message(size), got(32), wanted(32);
        for (uint8_t &byte : message) byte = random();
        tested.hash(message, got);
        reference.hash(message, wanted);
        EXPECT_EQ(got, wanted) << size;
    }
}

std::vector<int32_t> allowed_cpus() {
    cpu_set_t set;
    EXPECT_EQ(sched_getaffinity(0, sizeof set, &set), 0);
    std::vector<int32_t> cpus;
    for (int32_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
    }
    return cpus;
}

TEST(Pool, RunsEachPartOnceOnItsOwnPinnedThread) {
    const std::vector<int32_t> cpus = allowed_cpus();
    for (const size_t threads : {1, 2, 3, 7}) {
        Pool pool(threads, cpus);
        for (size_t round = 0; round < 100; ++round) {
            const size_t parts = 1 + round % threads;
            std::vector<int> calls(parts);
            std::vector<std::thread::id> ids(parts);
            std::vector<std::vector<int32_t>> masks(parts);
            pool.run(parts, [&](size_t part) {
                ++calls[part];
                ids[part] = std::this_thread::get_id();
                masks[part] = allowed_cpus();
            });
            ASSERT_EQ(calls, std::vector(parts, 1));
            ASSERT_EQ(std::set(ids.begin(), ids.end()).size(), parts);
            for (size_t part = 0; part < parts; ++part) {
                const bool caller = ids[part] == std::this_thread::get_id();
                ASSERT_EQ(masks[part], caller ? cpus : std::vector{cpus[part % cpus.size()]});
            }
            // Long enough for the threads to fall asleep.
            if (round % 25 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
}

TEST(Pool, ReportsACpuThatItCannotUse) {
    const std::vector<int32_t> cpus{allowed_cpus().front(), 100000};
    EXPECT_THROW(Pool(2, cpus), std::system_error);
}

} // namespace
} // namespace msb::fasthash
