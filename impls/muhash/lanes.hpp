// The running products that a batch keeps side by side, one in each lane of a vector.
#pragma once

#include "common/call.hpp"
#include "muhash/kernels.hpp"
#include "muhash/moduli.hpp"

namespace msb::muhash {

class Lanes {
  public:
    /// The factors that are taken at once.
    static constexpr size_t group_size = LaneKernels::stride;

    Lanes(sdk::Host host, const Words &p, const LaneKernels &kernels);

    /// Where the next group goes, as Expander::sliced writes it. Factors need not be reduced.
    [[nodiscard]] uint64_t *factors() { return factors_.get(); }
    /// Multiplies the group in, unless it may hold a multiple of p. Says whether it did.
    [[nodiscard]] bool take_factors_vartime();

    [[nodiscard]] bool empty() const { return empty_; }
    [[nodiscard]] size_t width() const { return kernels_.width; }
    /// A lane's product, below p.
    void product(size_t lane, Words &words) const;
    /// Empties the lanes. Returns the k for which all their products times 2^k were the factors'.
    uint64_t reset();

  private:
    const Words &p_;
    LaneKernels kernels_;
    Words p_digits_;
    uint64_t inverse_;
    sdk::Host::Array<uint64_t> factors_, work_;
    bool empty_ = true;
    uint64_t multiplications_ = 0; ///< In each lane
};

} // namespace msb::muhash
