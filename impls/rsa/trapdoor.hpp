// What the factors of the modulus add: exponents shrink modulo p - 1 and q - 1, and roots are easy.
#pragma once

#include "rsa/dynamic.hpp"

namespace msb::rsa {

class Trapdoor : public Dynamic {
  public:
    /// `factor` is one of the modulus's two primes, in hex.
    Trapdoor(sdk::Host host, const sdk::Params &params, const std::string &id, const Setup &setup,
             const char *factor)
        : Dynamic(host, params, id, setup),
          primes_({mpz_class(factor, 16), group_.modulus() / mpz_class(factor, 16)}) {}

    void build_trapdoor(const sdk::Call &call) {
        std::vector<Bytes> members = exponents_of(call);
        const mpz_class product = product_of(members);
        hold(std::move(members),
             primes_.power_vartime(
                 group_.base(),
                 [&](const mpz_class &prime) { return mpz_class(product % (prime - 1)); }),
             {});
    }

    void witness_trapdoor(const sdk::Call &call) {
        require_members("witness-trapdoor");
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteSpan out = call.output(i, group_.witness_bytes());
            Group::write_witness(root(value_, integer_of(member_exponent(call.item(i)))), out);
        }
    }

    void witness_absent_trapdoor(const sdk::Call &call) {
        prove_absent(call, [&](const mpz_class &a, const mpz_class &product, const mpz_class &x) {
            const mpz_class exponent = (a * product - 1) / x;
            return primes_.power_vartime(group_.base(), [&](const mpz_class &prime) {
                return mpz_class(exponent % (prime - 1));
            });
        });
    }

    /// Drops the held witnesses: in Camenisch and Lysyanskaya's scheme, holders update their own.
    void remove_trapdoor(const sdk::Call &call) {
        const std::vector<Bytes> gone = leaving(call, "remove-trapdoor");
        if (gone.empty()) return;
        value_ = root(value_, product_of(gone));
        std::erase_if(members_, [&](const Bytes &each) {
            return std::ranges::binary_search(gone, each, Less{});
        });
        witnesses_.clear();
    }

  private:
    /// The primes are safe, so a product of shorter odd primes has an inverse modulo each less 1.
    [[nodiscard]] Element root(const Element &element, const mpz_class &degree) const {
        return primes_.power_vartime(
            element, [&](const mpz_class &prime) { return inverse_of(degree, prime - 1); });
    }

    Parts primes_;
};

} // namespace msb::rsa
