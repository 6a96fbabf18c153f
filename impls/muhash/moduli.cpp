#include "muhash/moduli.hpp"

#include "muhash/kernels.hpp"

#include <gmpxx.h>
#include <openssl/bn.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>

static_assert(std::is_same_v<mp_limb_t, uint64_t> && GMP_NAIL_BITS == 0);

namespace msb::muhash {
namespace {

mpz_class number(const Words &words) {
    mpz_class x;
    mpz_import(x.get_mpz_t(), words.size(), -1, sizeof(uint64_t), 0, 0, words.data());
    return x;
}

Words words_of(const mpz_class &x, size_t count) {
    Words words(count);
    mpz_export(words.data(), nullptr, -1, sizeof(uint64_t), 0, 0, x.get_mpz_t());
    return words;
}

Modulus from_rfc(BIGNUM *(*get)(BIGNUM *), unsigned matching_degree = 0) {
    const std::unique_ptr<BIGNUM, decltype(&BN_free)> prime(get(nullptr), BN_free);
    if (!prime) throw std::bad_alloc();
    const int bytes = BN_num_bytes(prime.get());
    Words p(bytes / 8);
    BN_bn2lebinpad(prime.get(), reinterpret_cast<uint8_t *>(p.data()), bytes);
    return {64 * p.size(), Origin::rfc3526, matching_degree, p};
}

/// The number `offset` past the start of the search that scripts/find_muhash_modulus.py makes.
Modulus searched(size_t bits, Origin origin, unsigned long offset, unsigned matching_degree) {
    const std::string seed = "msetbench muhash-" + std::to_string(bits);
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> shake(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
    Words p(bits / 64);
    if (!shake || EVP_DigestInit_ex(shake.get(), EVP_shake256(), nullptr) != 1 ||
        EVP_DigestUpdate(shake.get(), seed.data(), seed.size()) != 1 ||
        EVP_DigestFinalXOF(shake.get(), reinterpret_cast<uint8_t *>(p.data()), bits / 8) != 1) {
        throw std::runtime_error("OpenSSL's SHAKE256 failed");
    }
    p.back() = ~uint64_t{0};
    mpn_add_1(p.data(), p.data(), p.size(), offset);
    return {bits, origin, matching_degree, p};
}

} // namespace

const std::vector<Modulus> &moduli() {
    using enum Origin;
    static const std::vector<Modulus> all = {
        searched(1280, searched_safe_prime, 2432515, 163),
        from_rfc(BN_get_rfc3526_prime_1536),
        searched(1856, searched_safe_prime, 2981693, 193),
        from_rfc(BN_get_rfc3526_prime_2048),
        searched(2688, searched_safe_prime, 4898605, 233),
        searched(2816, searched_safe_prime, 1735675, 239),
        from_rfc(BN_get_rfc3526_prime_3072),
        searched(3200, searched_safe_prime, 1633926, 254),
        from_rfc(BN_get_rfc3526_prime_4096, 283),
        from_rfc(BN_get_rfc3526_prime_6144),
        from_rfc(BN_get_rfc3526_prime_8192),
        searched(9216, searched_prime, 3604, 409),
        searched(19968, searched_prime, 47360, 571),
    };
    return all;
}

const Modulus &bitcoin_modulus() {
    static const Modulus modulus{
        bitcoin_bits, Origin::bitcoin, 0,
        words_of((mpz_class(1) << bitcoin_bits) - bitcoin_gap, bitcoin_words)};
    return modulus;
}

Words power_of_two(size_t exponent, const Words &p) {
    return words_of((mpz_class(1) << exponent) % number(p), p.size());
}

void invert_vartime(Words &x, const Words &p) {
    mpz_class inverse;
    if (mpz_invert(inverse.get_mpz_t(), number(x).get_mpz_t(), number(p).get_mpz_t()) == 0) {
        throw std::logic_error("a MuHash denominator has no inverse");
    }
    x = words_of(inverse, p.size());
}

uint64_t negated_word_inverse(const Words &p) {
    // An odd number is its own inverse mod 8, and each Newton step doubles the bits that are right.
    uint64_t inverse = p[0];
    for (int bits = 3; bits < 64; bits *= 2) inverse *= 2 - p[0] * inverse;
    return -inverse;
}

bool is_below_vartime(const Words &x, const Words &p) {
    return mpn_cmp(x.data(), p.data(), p.size()) < 0;
}

bool is_zero_vartime(const Words &x) {
    return std::ranges::all_of(x, [](uint64_t word) { return word == 0; });
}

void make_factor_vartime(Words &x, const Words &p) {
    if (!is_below_vartime(x, p)) mpn_sub_n(x.data(), x.data(), p.data(), p.size());
    if (is_zero_vartime(x)) x[0] = 1;
}

} // namespace msb::muhash
