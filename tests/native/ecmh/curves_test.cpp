// The real curves against OpenSSL.
#include "ecmh/reference.hpp"

#include <openssl/ec.h>
#include <openssl/objects.h>

namespace msb::ecmh::testing {
namespace {

using Element = Reference::Element;

class RealCurve : public ::testing::TestWithParam<size_t> {
  protected:
    /// Words that stress carries and reduction, then random ones. Not all are fully reduced.
    std::vector<Limbs> operands(size_t random_count) {
        std::vector<Limbs> all = {{{1}}, {{2}}, {}, {}};
        std::ranges::fill(all[2].w, ~uint64_t{0});
        all[3].w[field.words - 1] = uint64_t{1} << 63;
        for (size_t i = 0; i < random_count; ++i) all.push_back(random_limbs(random));
        return all;
    }

    [[nodiscard]] Element truncated(Limbs w) const {
        for (int i = 1; i <= field.degree; ++i) {
            w.w[i * field.base_words - 1] &= (uint64_t{1} << field.m % 64) - 1;
        }
        return reference.reduced(w.w);
    }

    const Curve &curve = curves()[GetParam()];
    const FieldSpec &field = fields[curve.field];
    Reference reference{curve};
    std::mt19937_64 random{GetParam()};
};

TEST_P(RealCurve, FieldArithmetic) {
    const std::vector<Limbs> all = operands(6);
    for (const Limbs &a : all) {
        const Element value = reference.reduced(a.w);
        const Element square = reference.multiply(value, value);
        const Element h = Reference::sum(square, value);
        const Element root = reference.solve(h).value();
        const Element inverse = reference.divide({1}, value);
        on_every_backend(curve, [&](const Engine &engine) {
            const auto run = [&](FieldOp op, const Limbs &x, const Limbs &y, Masks *masks) {
                uint64_t in[2 * max_words], out[max_words];
                std::copy_n(y.w, field.words, std::copy_n(x.w, field.words, in));
                engine.points().run({op, in, out, 1}, masks);
                return reference.reduced(out);
            };
            for (const Limbs &b : all) {
                EXPECT_EQ(run(FieldOp::multiply, a, b, nullptr),
                          reference.multiply(value, reference.reduced(b.w)));
            }
            EXPECT_EQ(run(FieldOp::square, a, {}, nullptr), square);
            Masks seeded = seeded_masks(host());
            for (Masks *masks : {static_cast<Masks *>(nullptr), &seeded}) {
                EXPECT_EQ(run(FieldOp::invert, a, {}, masks), inverse);
                EXPECT_EQ(run(FieldOp::solve, limbs_of(h), {}, masks), root);
            }
        });
    }
}

// Where Tr(a) = 0, the first two inputs have c = 0.
TEST_P(RealCurve, EncodingOfChosenInputs) {
    std::vector<Limbs> all = operands(4);
    all.insert(all.begin(), Limbs{});
    Reference::Value total;
    std::vector<Bytes> expected;
    for (const Limbs &w : all) {
        const Reference::Value point = reference.encode(truncated(w));
        expected.push_back(reference.digest(point));
        total = reference.add(total, point);
    }
    on_every_backend(curve, [&](const Engine &engine) {
        for (const bool blinded : {false, true}) {
            Sum together(host(), engine, blinded, Coordinates::projective);
            add_batch(together, engine, all);
            EXPECT_EQ(digest_of(engine, together.total()), reference.digest(total));
            for (size_t i = 0; i < all.size(); ++i) {
                Sum alone(host(), engine, blinded, Coordinates::projective);
                add_batch(alone, engine, {all[i]});
                EXPECT_EQ(digest_of(engine, alone.total()), expected[i]);
            }
        }
    });
}

TEST_P(RealCurve, GroupLawIsOpenSsls) {
    if (field.degree == 2) GTEST_SKIP() << "OpenSSL has no curves over extension fields";
    const std::unique_ptr<EC_GROUP, decltype(&EC_GROUP_free)> group(
        EC_GROUP_new_by_curve_name(OBJ_sn2nid(std::string(curve.name).c_str())), EC_GROUP_free);
    const auto digest_of_multiple = [&](int64_t count) {
        const std::unique_ptr<EC_POINT, decltype(&EC_POINT_free)> point(EC_POINT_new(group.get()),
                                                                        EC_POINT_free);
        const Number n(BN_new(), BN_free), x(BN_new(), BN_free), y(BN_new(), BN_free);
        BN_set_word(n.get(), count);
        EXPECT_EQ(EC_POINT_mul(group.get(), point.get(), n.get(), nullptr, nullptr, nullptr), 1);
        EC_POINT_get_affine_coordinates(group.get(), point.get(), x.get(), y.get(), nullptr);
        return reference.digest({{reference.element(x.get()), reference.element(y.get())}});
    };
    constexpr int64_t count = 0x5bd1e9955bd1e995;
    const Bytes generator = digest_of_multiple(1), expected = digest_of_multiple(count);
    on_every_backend(curve, [&](const Engine &engine) {
        const Point base = engine.decompress_vartime(generator);
        Point multiple;
        for (int bit = 62; bit >= 0; --bit) {
            engine.points().twice(multiple);
            if ((count >> bit & 1) != 0) engine.points().add(multiple, base);
        }
        EXPECT_EQ(digest_of(engine, multiple), expected);
    });
}

uint64_t from_environment(const char *name, uint64_t fallback) {
    const char *text = std::getenv(name);
    return text == nullptr ? fallback : std::stoull(text);
}

// For a longer or another run, set MSB_FUZZ_ROUNDS and MSB_FUZZ_SEED.
TEST_P(RealCurve, FuzzDecoding) {
    random.seed(from_environment("MSB_FUZZ_SEED", 1));
    const size_t size = field.bytes;
    Bytes valid(size);
    size_t accepted = 0;
    const uint64_t rounds = from_environment("MSB_FUZZ_ROUNDS", 80);
    for (uint64_t round = 0; round < rounds; ++round) {
        Bytes bytes = valid;
        const Limbs noise = limbs_of(truncated(random_limbs(random)));
        switch (random() % 5) {
        case 0:
            bytes.resize(random() % (2 * size), random());
            break;
        case 1:
            std::ranges::generate(bytes, std::ref(random));
            break;
        case 2:
            bytes[random() % size] ^= 1 << random() % 8;
            break;
        case 3:
            bytes[(1 + random() % field.degree) * field.base_bytes - 1] ^= 1 << random() % 8;
            break;
        default:
            std::memcpy(bytes.data(), noise.w, size);
        }

        Limbs x{};
        bool expected = bytes.size() == size;
        if (expected) {
            std::memcpy(x.w, bytes.data(), size);
            reinterpret_cast<uint8_t *>(x.w)[size - 1] &= 0x7f;
            const Element value = truncated(x);
            expected =
                std::ranges::equal(value, x.w) && (value == Element{} || reference.lift(value));
        }
        on_every_backend(curve, [&](const Engine &engine) {
            if (!expected) {
                EXPECT_THROW((void)engine.decompress_vartime(bytes), sdk::BadInput) << round;
                return;
            }
            const Point point = engine.decompress_vartime(bytes);
            EXPECT_EQ(digest_of(engine, point), bytes);
            if (point.kind != Kind::ordinary) return;
            const Element px = reference.reduced(point.x.w);
            const Element ratio = Reference::sum(reference.reduced(point.lambda.w), px);
            EXPECT_TRUE(reference.on_curve({px, reference.multiply(px, ratio)})) << round;
        });
        if (expected) valid = bytes, ++accepted;
    }
    EXPECT_GT(accepted, 0U);
    EXPECT_LT(accepted, rounds);
}

INSTANTIATE_TEST_SUITE_P(Curves, RealCurve, ::testing::Range<size_t>(0, curves().size()),
                         [](const auto &each) { return std::string(curves()[each.param].name); });

} // namespace
} // namespace msb::ecmh::testing
