// What no real hash reaches in a test's time: rejected words, and indices beyond 32 bits.
#include "bloom/indices.hpp"

#include <gtest/gtest.h>

namespace {

using namespace msb;
using Words = std::vector<uint64_t>;

/// Answers counter i with the i-th word.
struct Scripted final : accumulator::Hash {
    explicit Scripted(Words script) : words(std::move(script)) {}
    void digest(sdk::ByteView message, uint8_t *out) override {
        const auto counter = accumulator::load_big_endian<uint32_t>(message.data());
        accumulator::store_big_endian(words.at(counter), out);
    }
    Words words;
};

Words indices(uint32_t k, uint64_t bits, const Words &words) {
    Words found;
    bloom::Indices(k, std::make_unique<Scripted>(words)).all_of_vartime({}, bits, [&](uint64_t i) {
        found.push_back(i);
        return true;
    });
    return found;
}

TEST(BloomIndices, ARejectedWordIsReplacedByTheNext) {
    // With 3 * 2^62 bits, the words 4j and 4j + 1 both map to 3j, so 4j has to go.
    EXPECT_EQ(indices(6, uint64_t{3} << 62, {0, 1, 2, 3, 4, 5, 6, 7}), (Words{0, 1, 2, 3, 4, 5}));
}

TEST(BloomIndices, ReachTheEndOfALargeFilter) {
    constexpr uint64_t bits = (uint64_t{1} << 40) + 8;
    EXPECT_EQ(indices(2, bits, {1, UINT64_MAX}), (Words{0, bits - 1}));
}

TEST(BloomIndices, PaddingOnceGivesTheWordsOfWholeHashes) {
    const auto fast = accumulator::openssl_sha256.make({});
    const auto plain = accumulator::openssl_sha256.make({});
    for (size_t size = 200; size-- > 0;) {
        const accumulator::Bytes element(size, 0xa5);
        fast->start_counting(element);
        plain->Hash::start_counting(element);
        for (const uint32_t counter : {0U, 0x01020304U}) {
            EXPECT_EQ(fast->counted_word(counter), plain->Hash::counted_word(counter)) << size;
        }
    }
}

TEST(BloomSize, TellsTheCapacity) {
    for (const uint32_t k : {6, 128, 256, 512}) {
        for (const uint64_t capacity : {1, 2, 3, 1000, 99'999'999, 100'000'000}) {
            EXPECT_EQ(bloom::capacity_of(bloom::bytes_for(capacity, k), k), capacity);
        }
    }
}

} // namespace
