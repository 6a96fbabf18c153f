// Forces the divisions by zero that secret offsets normally rule out, by knowing the offsets.
#include "ecmh/reference.hpp"

namespace msb::ecmh::testing {
namespace {

/// The hashed elements whose points are the first offsets.
std::vector<Limbs> offset_preimages(const Engine &engine, size_t count) {
    const size_t capacity = engine.shape().capacity;
    std::vector<uint64_t> sliced(capacity * engine.field().words);
    seeded_masks(host()).fill(sliced.data(), sliced.size());
    std::vector<Limbs> w(count);
    for (size_t i = 0; i < count; ++i) {
        for (int word = 0; word < engine.field().words; ++word) {
            w[i].w[word] = sliced[word * capacity + i];
        }
    }
    return w;
}

/// By the portable back end's complete group law, one element at a time.
Bytes expected_digest(const Curve &curve, const std::vector<Limbs> &w) {
    const Engine &engine = Engine::shared(host(), curve, backends().back(), default_block_bits);
    Point total;
    for (const Limbs &each : w) engine.points().add(total, point_of(engine, each));
    return digest_of(engine, total);
}

template <class Test> void on_lane_engines(Test test) {
    if (runnable_backends().front()->lanes == nullptr) GTEST_SKIP() << "this CPU has no lanes";
    for (const Curve &curve : curves()) {
        on_every_backend(curve, [&](const Engine &engine) {
            if (engine.lanes() != nullptr) test(curve, engine);
        });
    }
}

TEST(ZeroDenominator, WhenAPointMeetsItsAccumulator) {
    on_lane_engines([](const Curve &curve, const Engine &engine) {
        std::mt19937_64 random(1);
        std::vector<Limbs> w(37);
        for (const uint64_t negate : {0, 1}) {
            for (Limbs &each : w) each = random_limbs(random);
            w[21] = offset_preimages(engine, 22).back();
            w[21].w[0] ^= negate;

            Sum sum(host(), engine, false, Coordinates::projective);
            slice_into(sum.accumulators(), engine, w);
            ASSERT_FALSE(sum.accumulators().absorb(w.size(), nullptr));
            add_batch(sum, engine, w);
            EXPECT_EQ(digest_of(engine, sum.total()), expected_digest(curve, w));

            // The accumulators are still usable.
            std::vector<Limbs> more(w.rbegin(), w.rend());
            slice_into(sum.accumulators(), engine, more);
            ASSERT_TRUE(sum.accumulators().absorb(more.size(), nullptr));
            more.insert(more.end(), w.begin(), w.end());
            EXPECT_EQ(digest_of(engine, sum.total()), expected_digest(curve, more));
        }
    });
}

TEST(ZeroDenominator, WhenTwoAccumulatorsMeetInTheDigest) {
    on_lane_engines([](const Curve &curve, const Engine &engine) {
        // Each half gets the other's offsets, so the halves that a digest adds are equal.
        std::vector<Limbs> w = offset_preimages(engine, 32);
        std::rotate(w.begin(), w.begin() + 16, w.end());
        Accumulators lanes(host(), engine);
        slice_into(lanes, engine, w);
        ASSERT_TRUE(lanes.absorb(w.size(), nullptr));
        EXPECT_EQ(digest_of(engine, lanes.total(nullptr)), expected_digest(curve, w));
    });
}

TEST(Masks, AreChaCha8) {
    // The key stream for an all-zero key and nonce starts 3e00ef2f 895f40d6 7f5bb8e8 1f09a5a1.
    const uint8_t seed[Masks::seed_bytes] = {};
    uint64_t words[64];
    Masks(seed).fill(words, 64);
    const uint32_t expected[] = {0x2fef003e, 0xd6405f89, 0xe8b85b7f, 0xa1a5091f};
    for (size_t i = 0; i < 4; ++i) EXPECT_EQ(static_cast<uint32_t>(words[2 * i]), expected[i]);
    std::ranges::sort(words);
    EXPECT_EQ(std::ranges::adjacent_find(words), std::end(words));
}

} // namespace
} // namespace msb::ecmh::testing
