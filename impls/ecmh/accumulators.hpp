// A sum of points that is spread over many affine accumulators, so that a whole batch of additions
// shares one inversion.
//
// Affine addition divides by x1 + x2, which is zero for a duplicate or for an element beside its
// removal. So each accumulator starts at its own secret random point, and `total` takes these away.
// A zero then has negligible probability whatever the input, and is still detected and reported.
#pragma once

#include "ecmh/engine.hpp"

namespace msb::ecmh {

class Accumulators {
  public:
    /// Memory is touched only as far as batches reach.
    Accumulators(sdk::Host host, const Engine &engine);

    /// Where word j of hashed element i goes: input()[j * stride() + i], for i < capacity.
    [[nodiscard]] uint64_t *input() { return input_; }
    [[nodiscard]] size_t stride() const { return stride_; }

    /// How many of `waiting` elements to absorb at once.
    [[nodiscard]] size_t next_run(size_t waiting) const;
    /// Adds the points of the first `count` inputs. On a zero denominator it returns false, and
    /// neither the total nor those inputs have changed.
    [[nodiscard]] bool absorb(size_t count, Masks *masks);
    [[nodiscard]] Point total(Masks *masks) const;
    void clear() { used_ = absorbed_ = 0; }

  private:
    const Engine &engine_;
    LaneShape shape_;
    size_t stride_;
    size_t area_; // The words of `capacity` points
    sdk::Host::Array<uint64_t> memory_;
    uint64_t *sums_;
    uint64_t *points_; // This and the next are scratch space, also for `total`
    uint64_t *links_;
    uint64_t *input_;
    size_t used_ = 0; // The vectors of `sums_` that hold anything
    size_t absorbed_ = 0;
};

} // namespace msb::ecmh
