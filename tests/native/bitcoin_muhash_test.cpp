// The kernels of Bitcoin's MuHash3072 against GMP's plain integers and OpenSSL's ChaCha20.
#include "modular_support.hpp"
#include "muhash/bitcoin/chacha.hpp"
#include "muhash/bitcoin/folding_ring.hpp"
#if defined(__x86_64__)
#include "software_lanes/muhash.hpp"
#endif

#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <random>

namespace {

using namespace msb::muhash;

mpz_class power(size_t exponent) { return mpz_class(1) << exponent; }
mpz_class prime() { return power(3072) - 1103717; }

Words words_of(const mpz_class &number) {
    Words words(bitcoin_words);
    mpz_export(words.data(), nullptr, -1, 8, 0, 0, number.get_mpz_t());
    return words;
}

/// Numbers below 2^3072. Small multiples of the top bit and numbers around p make the rare carries.
std::vector<mpz_class> operands() {
    std::vector<mpz_class> numbers = modular::runs_of_bits(14, bitcoin_bits);
    numbers.insert(numbers.end(), {0, 1, 2, power(1536) - 1, power(3071), power(3072) - 1,
                                   power(3072) - 2, prime() - 1, prime(), prime() + 1});
    return numbers;
}

template <class Ring> void check_ring() {
    const Ring ring(bitcoin_modulus().p);
    for (const mpz_class &a : operands()) {
        for (const mpz_class &b : operands()) {
            Words product = words_of(a), reduced;
            ring.multiply(product, words_of(b));
            ring.write(product, reduced);
            ASSERT_EQ(reduced, words_of(a * b % prime())) << a << " times " << b;
        }
    }
}

void check_chacha(const ChaChaKernels &chacha) {
    constexpr size_t group = ChaChaKernels::group;
    std::mt19937 random(1);
    uint32_t keys[8 * group];
    for (uint32_t &word : keys) word = random();
    Words sliced(bitcoin_words * group);
    chacha.sliced(keys, sliced.data());

    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
        EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    for (size_t j = 0; j < group; ++j) {
        uint32_t key[8];
        for (size_t w = 0; w < 8; ++w) key[w] = keys[w * group + j];
        const uint8_t zeros[8 * bitcoin_words] = {};
        Words expected(bitcoin_words), alone(bitcoin_words), in_lane(bitcoin_words);
        int size = 0;
        ASSERT_TRUE(EVP_EncryptInit_ex2(context.get(), EVP_chacha20(),
                                        reinterpret_cast<uint8_t *>(key), zeros, nullptr));
        ASSERT_TRUE(EVP_EncryptUpdate(context.get(), reinterpret_cast<uint8_t *>(expected.data()),
                                      &size, zeros, sizeof zeros));
        chacha.one(key, reinterpret_cast<uint8_t *>(alone.data()));
        for (size_t w = 0; w < bitcoin_words; ++w) in_lane[w] = sliced[w * group + j];
        EXPECT_EQ(alone, expected) << j;
        EXPECT_EQ(in_lane, expected) << j;
    }
}

TEST(BitcoinMuHash, Portable) {
    check_ring<FoldingRing<gmp_bitcoin_product>>();
    check_chacha(portable_chacha());
}

#if defined(__x86_64__)
/// Any product up to 2^bound_bits, times any factor, must give normal digits within that bound.
void check_lanes(const LaneKernels &kernels, size_t bound_bits) {
    const std::vector<mpz_class> factors = operands();
    std::vector<mpz_class> products = modular::runs_of_bits(8, bound_bits);
    products.insert(products.end(), factors.begin(), factors.end());
    products.emplace_back(power(bound_bits) - 1);
    const auto work = modular::host().array<uint64_t>(kernels.work_size);
    Words sliced(bitcoin_words * LaneKernels::stride);

    for (const mpz_class &product : products) {
        for (size_t first = 0; first < factors.size(); first += kernels.width) {
            for (size_t lane = 0; lane < kernels.width; ++lane) {
                const Words words = words_of(factors.at(first + lane));
                for (size_t w = 0; w < words.size(); ++w)
                    sliced[w * LaneKernels::stride + lane] = words[w];
                for (size_t i = 0; i < kernels.digits; ++i) {
                    const mpz_class digit =
                        (product >> (i * kernels.digit_bits)) % power(kernels.digit_bits);
                    work[i * kernels.width + lane] = digit.get_ui();
                }
            }
            kernels.multiply(work.get(), sliced.data(), bitcoin_words, nullptr, 0);
            for (size_t lane = 0; lane < kernels.width; ++lane) {
                mpz_class result;
                for (size_t i = kernels.digits; i-- > 0;) {
                    ASSERT_EQ(work[i * kernels.width + lane] >> kernels.digit_bits, 0U);
                    result = (result << kernels.digit_bits) + work[i * kernels.width + lane];
                }
                ASSERT_LT(result, power(bound_bits));
                ASSERT_EQ(result % prime(), product * factors[first + lane] % prime());
            }
        }
    }
}

TEST(BitcoinMuHash, Avx2) {
    if (!msb::cpu_has(msb::Isa::avx2)) GTEST_SKIP() << msb::cpu_lacks(msb::Isa::avx2);
    check_ring<FoldingRing<avx2_bitcoin_product>>();
    check_lanes(avx2_bitcoin_lanes(bitcoin_bits), 3089);
    check_chacha(avx2_chacha());
}

TEST(BitcoinMuHash, Avx512) {
    const std::string lacking = msb::cpu_lacks(msb::Isa::avx512, {msb::Feature::avx512ifma});
    if (!lacking.empty()) GTEST_SKIP() << lacking;
    check_lanes(ifma_bitcoin_lanes(bitcoin_bits), 3081);
    check_chacha(avx512_chacha());
}

TEST(BitcoinMuHash, Avx512OnSoftwareLanes) {
    check_lanes(software_ifma_bitcoin_lanes(bitcoin_bits), 3081);
    check_chacha(software_avx512_chacha());
}
#endif

} // namespace
