// What real hashes cannot reach: a forgery, and suffixes that are often too narrow.
#include "accumulator/asymmetric.hpp"
#include "rsa/group.hpp"
#include "rsa/moduli.hpp"

#include <gtest/gtest.h>

namespace {

using namespace msb;
using accumulator::Bytes;

constexpr size_t toy_bytes = 4;

struct Truncated final : accumulator::Hash {
    void digest(sdk::ByteView message, uint8_t *out) override {
        std::array<uint8_t, max_bytes> whole{};
        sha256->digest(message, whole.data());
        std::memcpy(out, whole.data(), toy_bytes);
    }
    std::unique_ptr<Hash> sha256 = accumulator::openssl_sha256.make({});
};

const accumulator::HashKind toy{"toy", "toy", toy_bytes,
                                [](const sdk::Params &) -> std::unique_ptr<accumulator::Hash> {
                                    return std::make_unique<Truncated>();
                                }};

/// Seeks a non-member whose exponent is no member's but divides their product, and returns whether
/// `verify` accepts the base to the quotient for it.
bool forges(rsa::Representative representative) {
    constexpr size_t set_size = 200;
    const rsa::Setup setup{1024, rsa::modulus_1024.hex, toy, representative};
    rsa::Group group({}, setup);
    std::vector<std::string> names;
    names.reserve(2000);
    std::vector<msb_bytes> items;
    std::vector<Bytes> exponents;
    while (names.size() < 2000) {
        const sdk::ByteView name =
            accumulator::bytes_of(names.emplace_back(std::to_string(names.size())));
        items.push_back({name.data(), name.size()});
        group.exponent_of(name, exponents.emplace_back(group.exponent_bytes()));
    }
    uint8_t verdict = 0;
    msb_buffer output{&verdict, 1, 0};
    msb_call call{};
    call.count = set_size;
    call.items = items.data();
    call.outputs = &output;
    accumulator::Asymmetric<rsa::Group> state(sdk::Host(nullptr), {}, "toy", setup);
    state.build(sdk::Call(&call));

    const std::span<const Bytes> members(exponents.data(), set_size);
    const mpz_class product = rsa::product_of(members);
    for (size_t i = set_size; i < items.size(); ++i) {
        const mpz_class exponent = rsa::integer_of(exponents[i]);
        if (product % exponent != 0 || std::ranges::count(members, exponents[i]) != 0) continue;
        Bytes forged(group.witness_bytes());
        rsa::write_integer(group.power_vartime(group.base(), product / exponent), forged);
        const msb_bytes witness{forged.data(), forged.size()};
        call.count = 1;
        call.items = &items[i];
        call.extras = &witness;
        state.verify(sdk::Call(&call));
        break;
    }
    return verdict == 1;
}

TEST(RsaForgery, SucceedsOnHashedExponentsAlone) {
    EXPECT_TRUE(forges(rsa::Representative::hashed));
    EXPECT_FALSE(forges(rsa::Representative::prime));
}

mpz_class by_next_prime(const mpz_class &hash, unsigned width) {
    for (mpz_class prime;; ++width) {
        const mpz_class start = hash == 0 ? mpz_class(2) : mpz_class(hash << width);
        mpz_nextprime(prime.get_mpz_t(), start.get_mpz_t());
        if ((prime >> width) == hash) return prime;
    }
}

TEST(PrimeRepresentative, IsTheLeastAtTheFirstWidthThatHasOne) {
    for (const mpz_class &offset : {mpz_class(0), mpz_class(mpz_class(1) << 100)}) {
        for (const unsigned width : {1U, 4U, 11U}) {
            for (mpz_class hash = offset; hash < offset + 600; ++hash) {
                ASSERT_EQ(rsa::prime_representative_vartime(hash, width),
                          by_next_prime(hash, width));
            }
        }
    }
}

TEST(PrimeRepresentative, HasThePapersWidth) {
    EXPECT_EQ(rsa::suffix_bits(1024), 11U);
    EXPECT_EQ(rsa::suffix_bits(2048), 12U);
    EXPECT_EQ(rsa::suffix_bits(3072), 13U);
}

} // namespace
