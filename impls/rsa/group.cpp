#include "rsa/group.hpp"

#include "rsa/ufo.hpp"

namespace msb::rsa {
namespace {

using sdk::BadInput;

/// Refuses the moduli whose weakness shows at once. Whether the factors are safe primes, and
/// unknown, cannot be seen.
mpz_class checked_modulus(ByteView bytes, size_t bits) {
    if (bytes.size() != bits / 8 || bytes[0] < 0x80) {
        throw BadInput("modulus must have exactly " + std::to_string(bits) + " bits");
    }
    mpz_class modulus;
    read_integer(bytes, modulus);
    if (has_small_factor(modulus)) {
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
    const mpz_class root = shake_integer("msetbench rsa base", encoded, encoded.size() + 16);
    return root * root % modulus;
}

} // namespace

Group::Group(const sdk::Params &params, const Setup &setup)
    : setup_(setup), hash_(setup.hash.make(params)) {
    if (setup.modulus == nullptr) {
        parts_ = &ufo_parts();
        modulus_ = parts_->product();
    } else {
        const std::optional<ByteView> own = params.bytes("modulus");
        modulus_ = own ? checked_modulus(*own, setup.bits) : mpz_class(setup.modulus, 16);
    }
    minus_one_ = modulus_ - 1;
    base_ = base_for(modulus_, public_parameters());
}

Bytes Group::public_parameters() const {
    Bytes encoded(value_bytes());
    write_value(modulus_, encoded);
    return encoded;
}

void Group::raise_vartime(Element &element, ByteView exponent) {
    set_exponent(exponent);
    bare_call(element);
    element.swap(power_);
}

const Group::Element &Group::bare_call(const Element &element) {
    power_into(power_, element, exponent_);
    return power_;
}

Group::Element Group::power_vartime(const Element &element, const mpz_class &exponent) const {
    Element power = element;
    // GMP would end the process over a missing inverse.
    if (exponent < 0 &&
        mpz_invert(power.get_mpz_t(), element.get_mpz_t(), modulus_.get_mpz_t()) == 0) {
        throw BadInput("a witness shares a factor with the modulus");
    }
    power_into(power, power, abs(exponent));
    return power;
}

void Group::power_into(Element &out, const Element &element, const mpz_class &exponent) const {
    if (parts_ != nullptr) {
        out = parts_->power_vartime(element, [&](const mpz_class &) { return exponent; });
    } else {
        mpz_powm(out.get_mpz_t(), element.get_mpz_t(), exponent.get_mpz_t(), modulus_.get_mpz_t());
    }
}

void Group::exponent_of(ByteView item, ByteSpan out) {
    hash_->digest(item, out.data());
    if (setup_.representative == Representative::prime) {
        const mpz_class hash = integer_of(out.first(setup_.hash.bytes));
        write_integer(prime_representative_vartime(hash, suffix_bits(setup_.bits)), out);
    } else {
        // With the top bit set no exponent is 0 or 1, or a proper divisor of another. An odd
        // exponent permutes the residues, so a member has one witness: an even one would accept its
        // negative too.
        out.front() |= 0x80;
        out.back() |= 1;
    }
}

bool Group::is_exponent(ByteView bytes) const {
    const bool large = setup_.representative == Representative::prime ? integer_of(bytes) > 1
                                                                      : bytes.front() >= 0x80;
    return large && bytes.back() % 2 == 1;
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
