#include "muhash/gmp_ring.hpp"

#include <gmp.h>

#include <algorithm>

namespace msb::muhash {
namespace {

/// From this many words on, two subquadratic products beat one quadratic pass.
constexpr size_t reduce_at_once_from = 64;

/// The low n words of a b. `scratch` has 2 n words.
void multiply_low(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t n,
                  uint64_t *scratch) {
    if (n < 16) {
        mpn_mul_1(out, a, n, b[0]);
        for (size_t i = 1; i < n; ++i) mpn_addmul_1(out + i, a, n - i, b[i]);
        return;
    }
    // Mulders' split: a full product of the low 70% and two short ones cost less than halving does.
    const size_t rest = 3 * n / 10, full = n - rest;
    mpn_mul_n(scratch, a, b, full);
    std::copy_n(scratch, n, out);
    for (const auto &[high, low] : {std::pair(a, b), std::pair(b, a)}) {
        multiply_low(scratch, high + full, low, rest, scratch + rest);
        mpn_add_n(out + full, out + full, scratch, rest);
    }
}

} // namespace

GmpRing::GmpRing(const Words &p)
    : p_(p), inverse_{negated_word_inverse(p)}, product_(2 * p.size()) {
    const size_t n = p.size();
    if (n < reduce_at_once_from) return;
    // The quotient that reduces the number 1 is -1/p.
    quotient_.resize(n);
    scratch_.resize(2 * n);
    scratch_[0] = 1;
    for (size_t i = 0; i < n; ++i) {
        quotient_[i] = scratch_[i] * inverse_[0];
        mpn_addmul_1(&scratch_[i], p.data(), n - i, quotient_[i]);
    }
    inverse_ = quotient_;
}

void GmpRing::write(const Value &value, Words &words) const {
    words = value;
    if (!is_below_vartime(words, p_)) mpn_sub_n(words.data(), words.data(), p_.data(), p_.size());
}

void GmpRing::multiply(Value &a, const Value &b) {
    const size_t n = p_.size();
    if (&a == &b) {
        mpn_sqr(product_.data(), a.data(), n);
    } else {
        mpn_mul_n(product_.data(), a.data(), b.data(), n);
    }
    // The result is below (R R + R p) / R = R + p, so one subtraction brings it below R.
    const uint64_t carry = n < reduce_at_once_from ? reduce_by_words(a) : reduce_at_once(a);
    if (carry != 0) mpn_sub_n(a.data(), a.data(), p_.data(), n);
}

uint64_t GmpRing::reduce_by_words(Value &out) {
    const size_t n = p_.size();
    uint64_t *t = product_.data();
    // Each pass clears a word, which then keeps that pass's carry until all are added at once.
    for (size_t i = 0; i < n; ++i) t[i] = mpn_addmul_1(t + i, p_.data(), n, t[i] * inverse_[0]);
    return mpn_add_n(out.data(), t + n, t, n);
}

uint64_t GmpRing::reduce_at_once(Value &out) {
    const size_t n = p_.size();
    multiply_low(quotient_.data(), product_.data(), inverse_.data(), n, scratch_.data());
    mpn_mul_n(scratch_.data(), quotient_.data(), p_.data(), n);
    // The low halves add up to R, unless both are zero.
    const uint64_t carry = mpn_add_n(out.data(), &product_[n], &scratch_[n], n);
    return carry + mpn_add_1(out.data(), out.data(), n, mpn_zero_p(product_.data(), n) ? 0 : 1);
}

} // namespace msb::muhash
