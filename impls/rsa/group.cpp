#include "rsa/group.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>

namespace msb::rsa {
namespace {

using sdk::BadInput;

void read_integer(ByteView bytes, mpz_class &out) {
    // GMP is several times faster on whole words.
    const size_t word = bytes.size() % 8 == 0 ? 8 : 1;
    mpz_import(out.get_mpz_t(), bytes.size() / word, 1, word, 1, 0, bytes.data());
}

/// Refuses the moduli whose weakness shows at once. Whether the factors are safe primes, and
/// unknown, cannot be seen.
mpz_class checked_modulus(ByteView bytes, size_t bits) {
    if (bytes.size() != bits / 8 || bytes[0] < 0x80) {
        throw BadInput("modulus must have exactly " + std::to_string(bits) + " bits");
    }
    mpz_class modulus;
    read_integer(bytes, modulus);
    if (gcd(modulus, mpz_class::primorial(1 << 16)) != 1) {
        throw BadInput("modulus has a factor below 65536");
    }
    if (mpz_perfect_power_p(modulus.get_mpz_t()) != 0 ||
        mpz_probab_prime_p(modulus.get_mpz_t(), 1) != 0) {
        throw BadInput("modulus is a prime or a power, not a product of distinct primes");
    }
    return modulus;
}

/// A square that nobody chose. The 16 surplus bytes make the bias of the reduction negligible.
mpz_class base_for(const mpz_class &modulus, ByteView encoded) {
    constexpr std::string_view label = "msetbench rsa base";
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                          EVP_MD_CTX_free);
    Bytes stream(encoded.size() + 16);
    if (!context || EVP_DigestInit_ex2(context.get(), EVP_shake256(), nullptr) != 1 ||
        EVP_DigestUpdate(context.get(), label.data(), label.size()) != 1 ||
        EVP_DigestUpdate(context.get(), encoded.data(), encoded.size()) != 1 ||
        EVP_DigestFinalXOF(context.get(), stream.data(), stream.size()) != 1) {
        throw std::runtime_error("OpenSSL's SHAKE256 failed");
    }
    mpz_class root;
    read_integer(stream, root);
    return root * root % modulus;
}

} // namespace

// With the top bit set no exponent is 0 or 1, or a proper divisor of another. An odd exponent
// permutes the residues, so a member has one witness: an even one would accept its negative too.
const ExponentRule hashed_exponents{
    .extra_bytes = 0,
    .from_hash =
        [](ByteView hash, ByteSpan exponent) {
            std::ranges::copy(hash, exponent.data());
            exponent.front() |= 0x80;
            exponent.back() |= 1;
        },
    .has_form = [](ByteView exponent) { return exponent.front() >= 0x80 && exponent.back() % 2; }};

Group::Group(const sdk::Params &params, const Setup &setup)
    : setup_(setup), hash_(setup.hash.make(params)) {
    const std::optional<ByteView> own = params.bytes("modulus");
    modulus_ = own ? checked_modulus(*own, setup.bits) : mpz_class(setup.modulus, 16);
    minus_one_ = modulus_ - 1;
    base_ = base_for(modulus_, public_parameters());
}

Bytes Group::public_parameters() const {
    Bytes encoded(value_bytes());
    write_value(modulus_, encoded);
    return encoded;
}

void Group::raise_vartime(Element &element, ByteView exponent) {
    read_integer(exponent, exponent_);
    mpz_powm(element.get_mpz_t(), element.get_mpz_t(), exponent_.get_mpz_t(), modulus_.get_mpz_t());
}

void Group::exponent_of(ByteView item, ByteSpan out) {
    std::array<uint8_t, accumulator::Hash::max_bytes> hash{};
    hash_->digest(item, hash.data());
    setup_.exponents.from_hash({hash.data(), setup_.hash.bytes}, out);
}

void Group::write_value(const Element &element, ByteSpan out) {
    const size_t used = (mpz_sizeinbase(element.get_mpz_t(), 2) + 7) / 8;
    std::ranges::fill(out, 0);
    mpz_export(out.last(used).data(), nullptr, 1, 1, 1, 0, element.get_mpz_t());
}

Group::Element Group::read_value(ByteView bytes) const {
    if (bytes.size() != value_bytes()) {
        throw BadInput("a value has " + std::to_string(value_bytes()) + " bytes, not " +
                       std::to_string(bytes.size()));
    }
    Element value;
    if (!read_witness(bytes, value)) throw BadInput("a value must be from 2 to the modulus less 2");
    if (mpz_jacobi(value.get_mpz_t(), modulus_.get_mpz_t()) != 1) {
        throw BadInput("a value must be a square, and this one's Jacobi symbol is not 1");
    }
    return value;
}

// Every odd exponent fixes 0, 1 and -1, so as values they would accept any element.
bool Group::read_witness(ByteView bytes, Element &element) const {
    if (bytes.size() != witness_bytes()) return false;
    read_integer(bytes, element);
    return element > 1 && element < minus_one_;
}

} // namespace msb::rsa
