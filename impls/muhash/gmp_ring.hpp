// The ring of muhash.hpp on GMP's documented low-level functions. Values are below R, not below p.
#pragma once

#include "muhash/moduli.hpp"

namespace msb::muhash {

class GmpRing {
  public:
    using Value = Words;

    explicit GmpRing(const Words &p);

    [[nodiscard]] size_t r_bits() const { return 64 * p_.size(); }
    static void read(Value &value, const Words &words) { value = words; }
    void write(const Value &value, Words &words) const;
    void multiply(Value &a, const Value &b);
    void invert(Value &a) const { invert_vartime(a, p_); }

  private:
    /// These set `out` to (product_ + q p) / R, for the q below R that makes the division exact,
    /// and return the carry.
    uint64_t reduce_by_words(Value &out);
    uint64_t reduce_at_once(Value &out);

    const Words &p_;
    Words inverse_; ///< -1/p mod R, or mod 2^64 where reduce_by_words is used
    Words product_, quotient_, scratch_;
};

} // namespace msb::muhash
