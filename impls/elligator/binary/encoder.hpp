// The state of elligator-squared-gls254.
#pragma once

#include "common/expand.hpp"
#include "ecmh/setup.hpp"
#include "elligator/binary/kernel.hpp"

namespace msb::elligator::binary {

struct Backend {
    KernelMaker *kernel;
    const ecmh::Tunings *tunings;
    /// With fewer points left than this, each gets several attempts at once, because a spare
    /// attempt costs less than another round of inversions.
    size_t least_attempts;
};

class Encoder {
  public:
    static constexpr size_t string_bytes = 64;

    Encoder(sdk::Host host, const sdk::Params &params, const Backend &backend);

    void sample(const sdk::Call &call);
    void represent(const sdk::Call &call) { represent_by(call, 1); }
    void represent_batch(const sdk::Call &call) { represent_by(call, capacity); }
    void recover(const sdk::Call &call) { recover_by(call, 1); }
    void recover_batch(const sdk::Call &call) { recover_by(call, capacity); }

  private:
    /// `step` items share their inversions.
    void represent_by(const sdk::Call &call, size_t step);
    void recover_by(const sdk::Call &call, size_t step);
    /// Represents the kernel's targets, as the outputs from `first` on.
    void represent_targets(const sdk::Call &call, size_t first, size_t count);

    Group group_;
    Random random_;
    size_t least_attempts_;
    Expander hash_{string_bytes, std::nullopt, best_isa()};
    std::vector<ecmh::StoredMap> tables_;
    std::unique_ptr<Kernel> kernel_;
};

} // namespace msb::elligator::binary
