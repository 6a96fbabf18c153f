// What no real hash reaches in a test's time: rejected words, indices beyond 32 bits, and Nyberg's
// widest blocks.
#include "bloom/indices.hpp"
#include "bloom/nyberg.hpp"

#include <gtest/gtest.h>

#include <random>

namespace {

using namespace msb;
using Words = std::vector<uint64_t>;

/// Answers counter i with the i-th word.
struct ScriptedHash final : accumulator::Hash {
    explicit ScriptedHash(Words script) : words(std::move(script)) {}
    void digest(sdk::ByteView message, uint8_t *out) override {
        const auto counter = accumulator::load_big_endian<uint32_t>(message.data());
        accumulator::store_big_endian(words.at(counter), out);
    }
    Words words;
};

/// Outputs the words, and then zeros.
struct ScriptedXof final : accumulator::Xof {
    explicit ScriptedXof(Words script) : words(std::move(script)) {}
    void expand(sdk::ByteView, accumulator::ByteSpan out) override {
        for (size_t i = 0; i < out.size() / 8; ++i) {
            accumulator::store_big_endian(i < words.size() ? words[i] : 0, &out[8 * i]);
        }
    }
    Words words;
};

/// Both forms of the filter must draw the same indices from the same words.
Words indices(uint32_t k, uint64_t bits, const Words &words) {
    const auto collect = [&](auto source) {
        Words found;
        source.all_of_vartime({}, bits, [&](uint64_t i) {
            found.push_back(i);
            return true;
        });
        return found;
    };
    Words counted = collect(bloom::CountedIndices(k, {}, std::make_unique<ScriptedHash>(words)));
    EXPECT_EQ(collect(bloom::ExpandedIndices(k, {}, std::make_unique<ScriptedXof>(words))),
              counted);
    return counted;
}

TEST(BloomIndices, ARejectedWordIsReplacedByTheNext) {
    // With 3 * 2^62 bits, the words 4j and 4j + 1 both map to 3j, so 4j has to go.
    EXPECT_EQ(indices(6, uint64_t{3} << 62, {0, 1, 2, 3, 4, 5, 6, 7}), (Words{0, 1, 2, 3, 4, 5}));
}

TEST(BloomIndices, ReachTheEndOfALargeFilter) {
    constexpr uint64_t bits = (uint64_t{1} << 40) + 8;
    EXPECT_EQ(indices(2, bits, {1, UINT64_MAX}), (Words{0, bits - 1}));
}

TEST(BloomIndices, PaddingOnceGivesWholeHashes) {
    using namespace accumulator;
    for (const HashKind &kind : {openssl_sha1, openssl_hmac_sha1, openssl_sha256, openssl_sha3}) {
        const auto hash = kind.make({});
        for (size_t size = 200; size-- > 0;) {
            Bytes message(4 + size, 0xa5), whole(kind.bytes), counted(kind.bytes);
            hash->start_counting(std::span(message).subspan(4));
            for (const uint32_t counter : {0U, 0x01020304U}) {
                store_big_endian(counter, message.data());
                hash->digest(message, whole.data());
                hash->counted_digest(counter, counted.data());
                EXPECT_EQ(counted, whole) << kind.id << " " << size;
                EXPECT_EQ(hash->counted_word(counter), load_big_endian<uint64_t>(whole.data()));
            }
        }
    }
}

TEST(NybergBlocks, AreFoundAtEveryWidthAsBitByBit) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (unsigned width = 1; width <= bloom::NybergShape::max_block_bits; ++width) {
        for (const size_t blocks : {8, 256, 1000}) {
            // Each block is zero or one bit short of it, and zero blocks follow the last.
            accumulator::Bytes code(blocks / 8 * width + 8);
            Words zero, found;
            for (size_t i = 0; i < blocks; ++i) {
                const size_t bit = i * width + random() % width;
                if (random() % 2 == 0) {
                    zero.push_back(i);
                } else {
                    code[bit / 8] |= 1 << bit % 8;
                }
            }
            bloom::all_zero_blocks_vartime(code.data(), blocks, width, [&](size_t i) {
                found.push_back(i);
                return true;
            });
            EXPECT_EQ(found, zero) << width;
        }
    }
}

TEST(NybergSize, KeepsFalsePositivesBelowTheNameAtEveryCapacity) {
    using Shape = bloom::NybergShape;
    for (const uint32_t k : {128, 256, 512}) {
        for (uint64_t capacity = 1; capacity <= Shape::max_capacity; capacity = 2 * capacity + 1) {
            const uint64_t bytes = Shape::bytes_for(capacity, k);
            EXPECT_EQ(Shape::capacity_of(bytes, k), capacity);
            const auto members = static_cast<double>(capacity);
            const double zero = 1 / (members + 1);
            const double exposes = zero * std::pow(1 - zero, members);
            EXPECT_LE(8 * static_cast<double>(bytes) * std::log1p(-exposes), -std::log(2) * k);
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
