// ristretto255's map against libsodium's, on inputs that no SHA-512 is known to give.
#include "common/cpu.hpp"
#include "prime_ecmh/ristretto/group.hpp"

#include <gtest/gtest.h>
#include <sodium.h>

#include <array>
#include <random>
#include <vector>

namespace msb::prime_ecmh::ristretto {
namespace {

using Bytes = std::array<uint8_t, 32>;

Bytes bytes_of(const Words &words) { return std::bit_cast<Bytes>(words); }

std::vector<Powers> back_ends() {
    std::vector<Powers> found = {portable_powers};
#if defined(__x86_64__)
    if (cpu_has(Isa::avx2)) found.push_back(avx2_powers);
#endif
    return found;
}

std::vector<Words> exceptional_halves() {
    constexpr uint64_t ones = ~uint64_t{0};
    // The last three are p, 2^255 and 2^256 - 1.
    std::vector<Words> halves = {{{0}},
                                 {{1}},
                                 {{2}},
                                 store(-one),
                                 store(sqrt_minus_one),
                                 {{ones - 18, ones, ones, ones >> 1}},
                                 {{0, 0, 0, top_bit}},
                                 {{ones, ones, ones, ones}}};
    // The denominator v is 0 where r = SQRT_M1 t^2 is -d or -1 / d.
    for (const Element &minus_r : {edwards_d, inverse(edwards_d)}) {
        const Element t = square_root(minus_r * sqrt_minus_one, false);
        EXPECT_TRUE(is_zero(sqrt_minus_one * square(t) + minus_r));
        halves.push_back(store(t));
        halves.push_back(store(-t));
    }
    return halves;
}

TEST(Ristretto, ExceptionalInputsMapAsInLibsodium) {
    ASSERT_GE(sodium_init(), 0);
    std::vector<Uniform> inputs;
    const std::vector<Words> halves = exceptional_halves();
    for (const Words &first : halves) {
        for (const Words &second : halves) inputs.push_back({{first, second}});
    }
    for (const Powers powers : back_ends()) {
        for (size_t count = 1; count <= most_derived; ++count) {
            for (size_t first = 0; first + count <= inputs.size(); first += count) {
                Point points[most_derived];
                derive(&inputs[first], count, powers, points);
                for (size_t i = 0; i < count; ++i) {
                    Bytes expected;
                    crypto_core_ristretto255_from_hash(
                        expected.data(), reinterpret_cast<const uint8_t *>(&inputs[first + i]));
                    ASSERT_EQ(bytes_of(encode(points[i])), expected) << first + i;
                    // All zeros would encode as the identity too, but absorb every sum.
                    ASSERT_FALSE(is_zero(points[i].z)) << first + i;
                }
            }
        }
    }
}

TEST(Ristretto, PowersTakeTheExtremeLimbsOfTightValues) {
    constexpr uint64_t extremes[] = {0, 1, limb_mask, limb_mask + (1U << 18)};
    std::mt19937 random(1);
    for (const Powers powers : back_ends()) {
        for (size_t count = 2; count <= 32; count += 2) {
            std::vector<Element> values(count);
            for (Element &value : values) {
                for (uint64_t &limb : value.v) limb = extremes[random() % std::size(extremes)];
            }
            std::vector<Element> results = values;
            powers(results.data(), count);
            for (size_t i = 0; i < count; ++i) {
                ASSERT_EQ(bytes_of(store(results[i])), bytes_of(store(power_p58(values[i]))));
            }
        }
    }
}

} // namespace
} // namespace msb::prime_ecmh::ristretto
