// GMP's integers as big-endian bytes, and powers modulo a product of known parts.
#pragma once

#include "accumulator/bytes.hpp"

#include <gmpxx.h>

namespace msb::rsa {

using accumulator::Bytes;
using accumulator::ByteSpan;
using accumulator::ByteView;

void read_integer(ByteView bytes, mpz_class &out);
mpz_class integer_of(ByteView bytes);
/// The integer must fit.
void write_integer(const mpz_class &integer, ByteSpan out);
/// The first `bytes` bytes of SHAKE256(label ‖ data).
mpz_class shake_integer(std::string_view label, ByteView data, size_t bytes);
/// Below 65536.
bool has_small_factor(const mpz_class &integer);
mpz_class product_of(std::span<const Bytes> integers);
/// Throws BadInput if there is none, which takes a saved state whose members are not prime.
mpz_class inverse_of(const mpz_class &exponent, const mpz_class &modulus);

/// Pairwise coprime parts of a modulus. The cost of a power grows faster than the length of its
/// modulus, so it is cheaper part by part.
class Parts {
  public:
    explicit Parts(const std::vector<mpz_class> &parts);

    [[nodiscard]] const mpz_class &product() const { return product_; }

    /// The residue that is base^exponent_for(part) modulo each part, by Garner's method.
    template <class Exponent>
    [[nodiscard]] mpz_class power_vartime(const mpz_class &base, Exponent exponent_for) const {
        mpz_class result;
        mpz_class digit;
        for (const auto &[part, earlier, inverse] : steps_) {
            const mpz_class exponent = exponent_for(part);
            mpz_powm(digit.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), part.get_mpz_t());
            digit = (digit + part - result % part) * inverse % part;
            result += digit * earlier;
        }
        return result;
    }

  private:
    struct Step {
        mpz_class part;
        mpz_class earlier; ///< The product of the parts before it
        mpz_class inverse; ///< Of that, modulo the part
    };
    std::vector<Step> steps_;
    mpz_class product_ = 1;
};

} // namespace msb::rsa
