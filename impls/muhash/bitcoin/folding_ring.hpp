// The ring of muhash.hpp for Bitcoin's prime, where R is 1. Values are below 2^3072, not below p.
#pragma once

#include "muhash/kernels.hpp"
#include "muhash/moduli.hpp"

#include <gmp.h>

namespace msb::muhash {

inline void gmp_bitcoin_product(uint64_t *out, const uint64_t *a, const uint64_t *b) {
    if (a == b) return mpn_sqr(out, a, bitcoin_words);
    mpn_mul_n(out, a, b, bitcoin_words);
}

template <void (*Product)(uint64_t *out, const uint64_t *a, const uint64_t *b)> class FoldingRing {
    static constexpr size_t n = bitcoin_words;

  public:
    using Value = Words;

    explicit FoldingRing(const Words &p) : p_(p) {}

    [[nodiscard]] static size_t r_bits() { return 0; }
    static void read(Value &value, const Words &words) { value = words; }
    void write(const Value &value, Words &words) const {
        words = value;
        if (!is_below_vartime(words, p_)) mpn_sub_n(words.data(), words.data(), p_.data(), n);
    }

    static void multiply(Value &a, const Value &b) {
        uint64_t product[2 * n], *out = a.data();
        Product(product, a.data(), b.data());
        // 2^3072 is congruent to the gap. The first carry is at most the gap, and a second leaves a
        // number below the gap's square, so there is no third.
        const uint64_t carry = mpn_addmul_1(product, product + n, n, bitcoin_gap);
        if (mpn_add_1(out, product, n, carry * bitcoin_gap) != 0) out[0] += bitcoin_gap;
    }

    void invert(Value &a) const { invert_vartime(a, p_); }

  private:
    const Words &p_;
};

} // namespace msb::muhash
