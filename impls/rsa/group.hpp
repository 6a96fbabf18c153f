// The squares modulo an RSA modulus, on GMP, as a Group for accumulator/asymmetric.hpp.
#pragma once

#include "accumulator/hash.hpp"
#include "rsa/integers.hpp"
#include "rsa/primes.hpp"

namespace msb::rsa {

/// What stands for an element as its exponent.
enum class Representative {
    hashed, ///< Its hash with the highest and lowest bits set
    prime,  ///< Its hash with a suffix that makes it prime
};

struct Setup {
    size_t bits;
    const char *modulus; ///< In hex, unless the parameter `modulus` is given. Null for the RSA-UFO.
    accumulator::HashKind hash;
    Representative representative;
};

class Group {
  public:
    using Element = mpz_class;

    Group(const sdk::Params &params, const Setup &setup);

    [[nodiscard]] Bytes public_parameters() const;
    [[nodiscard]] Element base() const { return base_; }
    [[nodiscard]] static Element copy(const Element &element) { return element; }
    void raise_vartime(Element &element, ByteView exponent);
    void set_exponent(ByteView exponent) { read_integer(exponent, exponent_); }
    const Element &bare_call(const Element &element);
    void bare_hash(ByteView item, uint8_t *out) { exponent_of(item, {out, exponent_bytes()}); }
    /// The exponent may be negative. Throws BadInput if the element then has no inverse.
    [[nodiscard]] Element power_vartime(const Element &element, const mpz_class &exponent) const;
    [[nodiscard]] const mpz_class &modulus() const { return modulus_; }
    [[nodiscard]] static bool equal(const Element &a, const Element &b) { return a == b; }

    [[nodiscard]] size_t exponent_bytes() const {
        return setup_.hash.bytes +
               (setup_.representative == Representative::prime ? suffix_bytes : 0);
    }
    void exponent_of(ByteView item, ByteSpan out);
    [[nodiscard]] bool is_exponent(ByteView bytes) const;

    [[nodiscard]] size_t value_bytes() const { return setup_.bits / 8; }
    static void write_value(const Element &element, ByteSpan out) { write_integer(element, out); }
    [[nodiscard]] Element read_value(ByteView bytes) const;

    [[nodiscard]] size_t witness_bytes() const { return value_bytes(); }
    static void write_witness(const Element &element, ByteSpan out) { write_value(element, out); }
    [[nodiscard]] bool read_witness(ByteView bytes, Element &element) const;

  private:
    void power_into(Element &out, const Element &element, const mpz_class &exponent) const;

    Setup setup_;
    std::unique_ptr<accumulator::Hash> hash_;
    mpz_class modulus_;
    const Parts *parts_ = nullptr; ///< Of the modulus, if they are public
    mpz_class minus_one_;
    mpz_class base_;
    mpz_class exponent_;
    mpz_class power_;
};

} // namespace msb::rsa
