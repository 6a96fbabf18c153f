#include "rsa/integers.hpp"

#include <openssl/evp.h>

#include <algorithm>

namespace msb::rsa {

void read_integer(ByteView bytes, mpz_class &out) {
    // GMP is several times faster on whole words.
    const size_t word = bytes.size() % 8 == 0 ? 8 : 1;
    mpz_import(out.get_mpz_t(), bytes.size() / word, 1, word, 1, 0, bytes.data());
}

mpz_class integer_of(ByteView bytes) {
    mpz_class integer;
    read_integer(bytes, integer);
    return integer;
}

void write_integer(const mpz_class &integer, ByteSpan out) {
    const size_t used = (mpz_sizeinbase(integer.get_mpz_t(), 2) + 7) / 8;
    if (used > out.size()) throw std::logic_error("an integer does not fit its field");
    std::ranges::fill(out, 0);
    mpz_export(out.last(used).data(), nullptr, 1, 1, 1, 0, integer.get_mpz_t());
}

mpz_class shake_integer(std::string_view label, ByteView data, size_t bytes) {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                          EVP_MD_CTX_free);
    Bytes stream(bytes);
    if (!context || EVP_DigestInit_ex2(context.get(), EVP_shake256(), nullptr) != 1 ||
        EVP_DigestUpdate(context.get(), label.data(), label.size()) != 1 ||
        EVP_DigestUpdate(context.get(), data.data(), data.size()) != 1 ||
        EVP_DigestFinalXOF(context.get(), stream.data(), stream.size()) != 1) {
        throw std::runtime_error("OpenSSL's SHAKE256 failed");
    }
    return integer_of(stream);
}

bool has_small_factor(const mpz_class &integer) {
    static const mpz_class small_primes = mpz_class::primorial(1 << 16);
    return gcd(integer, small_primes) != 1;
}

// Halves keep the operands of equal length, which GMP multiplies in less than quadratic time.
mpz_class product_of(std::span<const Bytes> integers) {
    if (integers.size() <= 1) return integers.empty() ? mpz_class(1) : integer_of(integers[0]);
    const size_t half = integers.size() / 2;
    return product_of(integers.first(half)) * product_of(integers.subspan(half));
}

mpz_class inverse_of(const mpz_class &exponent, const mpz_class &modulus) {
    mpz_class inverse;
    if (mpz_invert(inverse.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t()) == 0) {
        throw sdk::BadInput("the state holds a member that is not a prime representative");
    }
    return inverse;
}

Parts::Parts(const std::vector<mpz_class> &parts) {
    for (const mpz_class &part : parts) {
        if (gcd(product_, part) != 1) throw std::logic_error("two parts share a factor");
        steps_.push_back({part, product_, inverse_of(product_, part)});
        product_ *= part;
    }
}

} // namespace msb::rsa
