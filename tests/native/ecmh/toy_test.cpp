// Every case on curves of about a hundred points, through the code that the real curves use. Here
// the exceptional points and zero denominators that no hash would find turn up all the time.
#include "ecmh/reference.hpp"

#include <map>

namespace msb::ecmh::testing {
namespace {

using Element = Reference::Element;
using Value = Reference::Value;

// With Tr(a) = 0 there are points of order 4, and some w has c = 0.
constexpr Curve toys[] = {{"trace_0", toy7, "0", "1"},
                          {"trace_1", toy7, "35", "4e"},
                          {"extension", toy6, "0", "3", "1"},
                          {"extension_trace_0", toy6, "5", "6", "2"}};

class Toy : public ::testing::TestWithParam<const Curve *> {
  protected:
    Toy() {
        const FieldSpec &field = fields[curve.field];
        for (uint64_t i = 0; i < uint64_t{1} << field.m * field.degree; ++i) {
            elements.push_back({i % (1 << field.m), i >> field.m});
        }
        for (const Element &x : elements) {
            for (const Element &y : elements) {
                if (reference.on_curve({x, y})) points.emplace_back(Reference::Affine{x, y});
            }
        }
    }

    const Curve &curve = *GetParam();
    Reference reference{curve};
    std::vector<Element> elements;
    std::vector<Value> points = {std::nullopt};
};

TEST_P(Toy, DecodingAcceptsExactlyTheDigestsOfPoints) {
    std::map<Bytes, bool> valid;
    for (const Value &point : points) valid[reference.digest(point)] = true;
    ASSERT_EQ(valid.size(), points.size());
    on_every_backend(curve, [&](const Engine &engine) {
        const size_t size = engine.field().bytes;
        // Of two bytes, the first's high bits are all equally stray, so two of them will do.
        for (unsigned value = 0; value < (size == 1 ? 256 : 256 * 32); ++value) {
            Bytes bytes(size, value / 256 % 16 + value / 4096 * 0x80);
            bytes.back() = value % 256;
            if (valid[bytes]) {
                EXPECT_EQ(digest_of(engine, engine.decompress_vartime(bytes)), bytes);
            } else {
                EXPECT_THROW((void)engine.decompress_vartime(bytes), sdk::BadInput);
            }
        }
    });
}

TEST_P(Toy, EveryPairAdds) {
    std::vector<Bytes> digests, sums;
    for (const Value &p : points) {
        digests.push_back(reference.digest(p));
        for (const Value &q : points) sums.push_back(reference.digest(reference.add(p, q)));
    }
    on_every_backend(curve, [&](const Engine &engine) {
        const PointKernel &kernel = engine.points();
        const size_t count = points.size();
        // Going there and back gives each point some z other than 1.
        std::vector<Point> scaled;
        const Point detour = engine.decompress_vartime(digests.back());
        for (const Bytes &digest : digests) {
            kernel.add(scaled.emplace_back(engine.decompress_vartime(digest)), detour);
            kernel.add(scaled.back(), engine.negated(detour));
        }
        for (size_t j = 0; j < count; ++j) {
            uint64_t affine[2 * max_words] = {};
            if (scaled[j].kind == Kind::ordinary) kernel.normalize(scaled[j], affine, nullptr);
            for (size_t i = 0; i < count; ++i) {
                Point full = scaled[i], mixed = full, plain = full;
                kernel.add(full, scaled[j]);
                ASSERT_EQ(digest_of(engine, full), sums[i * count + j]);
                if (scaled[j].kind == Kind::infinity) continue;
                kernel.add_affine(mixed, affine, 1, Coordinates::projective);
                ASSERT_EQ(digest_of(engine, mixed), sums[i * count + j]);
                kernel.add_affine(plain, affine, 1, Coordinates::affine);
                ASSERT_EQ(digest_of(engine, plain), sums[i * count + j]);
            }
            Point twice = scaled[j];
            kernel.twice(twice);
            ASSERT_EQ(digest_of(engine, twice), sums[j * count + j]);
        }
    });
}

TEST_P(Toy, EveryElementEncodes) {
    on_every_backend(curve, [&](const Engine &engine) {
        Masks masks = seeded_masks(host());
        for (const Element &w : elements) {
            const Bytes expected = reference.digest(reference.encode(w));
            EXPECT_EQ(digest_of(engine, point_of(engine, limbs_of(w))), expected);
            EXPECT_EQ(digest_of(engine, point_of(engine, limbs_of(w), &masks)), expected);

            Sum sum(host(), engine, false, Coordinates::projective);
            add_batch(sum, engine, {limbs_of(w)});
            EXPECT_EQ(digest_of(engine, sum.total()), expected);
        }
    });
}

// The lanes must add every pair of encoded points, or refuse exactly those with equal x.
TEST_P(Toy, LanesAddEveryPair) {
    std::vector<Element> inputs;
    std::vector<Value> encoded;
    for (const Element &w : elements) {
        const Value point = reference.encode(w);
        if (point->x == Element{} || std::ranges::count(encoded, point) != 0) continue;
        inputs.push_back(w);
        encoded.push_back(point);
    }
    on_every_backend(curve, [&](const Engine &engine) {
        if (engine.lanes() == nullptr) return;
        const size_t lanes = engine.shape().lanes, words = engine.shape().vector_words;
        const auto memory = host().array<uint64_t>((inputs.size() + 2) * words);
        uint64_t *sum = &memory[inputs.size() * words], *scratch = sum + words;
        for (size_t i = 0; i < inputs.size(); ++i) {
            std::vector<uint64_t> w(lanes, inputs[i][0]);
            w.resize(2 * lanes, inputs[i][1]);
            ASSERT_TRUE(
                engine.lanes()->encode(w.data(), lanes, 1, &memory[i * words], scratch, nullptr));
        }
        for (size_t i = 0; i < inputs.size(); ++i) {
            for (size_t j = 0; j < inputs.size(); ++j) {
                std::copy_n(&memory[i * words], words, sum);
                const bool added =
                    engine.lanes()->add(sum, &memory[j * words], 1, scratch, nullptr);
                ASSERT_EQ(added, encoded[i]->x != encoded[j]->x);
                const Point point = engine.lane_point(sum, (i + j) % lanes);
                ASSERT_EQ(
                    digest_of(engine, point),
                    reference.digest(added ? reference.add(encoded[i], encoded[j]) : encoded[i]));
            }
        }
    });
}

TEST_P(Toy, RandomBatchesSurviveZeroDenominators) {
    std::vector<Value> encoded;
    encoded.reserve(elements.size());
    for (const Element &w : elements) encoded.push_back(reference.encode(w));
    on_every_backend(curve, [&](const Engine &engine) {
        std::mt19937_64 random(1);
        for (const bool blinded : {false, true}) {
            Sum sum(host(), engine, blinded, Coordinates::projective);
            Value expected;
            for (int round = 0; round < 200; ++round) {
                const size_t most = engine.lanes() == nullptr ? 16 : engine.shape().capacity;
                std::vector<Limbs> w(random() % (most + 1));
                std::vector<int64_t> counts(w.size(), 1);
                const Weights weights{round % 3 == 0 ? counts.data() : nullptr, round % 2 == 0};
                for (size_t i = 0; i < w.size(); ++i) {
                    const size_t index = random() % elements.size();
                    w[i] = limbs_of(elements[index]);
                    counts[i] = static_cast<int64_t>(random() % 7) - 3;
                    const Value &p = encoded[index];
                    for (uint64_t n = 0; n < weights.magnitude(i); ++n) {
                        expected = reference.add(expected,
                                                 weights.negative(i) ? reference.negative(p) : p);
                    }
                }
                add_batch(sum, engine, w, weights);
                ASSERT_EQ(digest_of(engine, sum.total()), reference.digest(expected)) << round;
            }
        }
    });
}

INSTANTIATE_TEST_SUITE_P(Curves, Toy, ::testing::Values(toys, toys + 1, toys + 2, toys + 3),
                         [](const auto &each) { return std::string(each.param->name); });

} // namespace
} // namespace msb::ecmh::testing
