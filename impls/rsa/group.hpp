// The squares modulo an RSA modulus, on GMP, as a Group for accumulator/asymmetric.hpp.
#pragma once

#include "accumulator/hash.hpp"

#include <gmpxx.h>

namespace msb::rsa {

using accumulator::Bytes;
using accumulator::ByteSpan;
using accumulator::ByteView;

/// The rule that turns an element's hash into its exponent.
struct ExponentRule {
    size_t extra_bytes; ///< How much longer than the hash an exponent is
    /// Both are big-endian.
    void (*from_hash)(ByteView hash, ByteSpan exponent);
    bool (*has_form)(ByteView exponent);
};

/// The hash with its highest and lowest bits set.
extern const ExponentRule hashed_exponents;

struct Setup {
    size_t bits;
    const char *modulus; ///< In hex. The parameter `modulus` overrides it.
    accumulator::HashKind hash;
    ExponentRule exponents;
};

class Group {
  public:
    using Element = mpz_class;

    Group(const sdk::Params &params, const Setup &setup);

    [[nodiscard]] Bytes public_parameters() const;
    [[nodiscard]] Element base() const { return base_; }
    [[nodiscard]] static Element copy(const Element &element) { return element; }
    void raise_vartime(Element &element, ByteView exponent);
    [[nodiscard]] static bool equal(const Element &a, const Element &b) { return a == b; }

    [[nodiscard]] size_t exponent_bytes() const {
        return setup_.hash.bytes + setup_.exponents.extra_bytes;
    }
    void exponent_of(ByteView item, ByteSpan out);
    [[nodiscard]] bool is_exponent(ByteView bytes) const {
        return setup_.exponents.has_form(bytes);
    }

    [[nodiscard]] size_t value_bytes() const { return setup_.bits / 8; }
    static void write_value(const Element &element, ByteSpan out);
    [[nodiscard]] Element read_value(ByteView bytes) const;

    [[nodiscard]] size_t witness_bytes() const { return value_bytes(); }
    static void write_witness(const Element &element, ByteSpan out) { write_value(element, out); }
    [[nodiscard]] bool read_witness(ByteView bytes, Element &element) const;

  private:
    Setup setup_;
    std::unique_ptr<accumulator::Hash> hash_;
    mpz_class modulus_;
    mpz_class minus_one_;
    mpz_class base_;
    mpz_class exponent_;
};

} // namespace msb::rsa
