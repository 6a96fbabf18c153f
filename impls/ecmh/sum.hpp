// A running sum of the points of hashed elements, by whichever kernel suits their number.
#pragma once

#include "ecmh/accumulators.hpp"

namespace msb::ecmh {

/// The multiplicities of a run of elements.
struct Weights {
    const int64_t *given = nullptr; // Null if all are 1
    bool negate = false;

    /// Negation is done on the point, since -INT64_MIN does not fit.
    [[nodiscard]] bool negative(size_t i) const {
        return (given != nullptr && given[i] < 0) != negate;
    }
    [[nodiscard]] uint64_t magnitude(size_t i) const {
        if (given == nullptr) return 1;
        const auto bits = static_cast<uint64_t>(given[i]);
        return given[i] < 0 ? -bits : bits;
    }
    [[nodiscard]] Weights from(size_t i) const {
        return {given == nullptr ? nullptr : given + i, negate};
    }
};

class Sum {
  public:
    /// The most elements that `add` takes, and so that share its inversion.
    static constexpr size_t max_run = 256;

    Sum(sdk::Host host, const Engine &engine, bool blinded, Coordinates coordinates);

    /// Adds `count` hashed elements that lie one after another in `w`, which it overwrites.
    void add(uint64_t *w, size_t count, Weights weights);

    /// Holds the input of `add_sliced`. The engine must have a LaneKernel.
    Accumulators &accumulators();
    /// Adds the first `count` inputs of `accumulators`.
    void add_sliced(size_t count, Weights weights);

    void add(const Point &point) { engine_.points().add(sum_, point); }
    [[nodiscard]] Point total() const;
    void replace(const Point &point);

    /// Null unless the sum is blinded.
    [[nodiscard]] Masks *masks() const;

  private:
    void add_multiples_vartime(const uint64_t *affine, size_t count, Weights weights);
    void add_gathered(size_t count, Weights weights, bool units);

    sdk::Host host_;
    const Engine &engine_;
    bool blinded_;
    Coordinates coordinates_;
    Point sum_;
    /// A secret random point that a blinded `sum_` includes, so that no choice of elements steers
    /// it into the group law's exceptional cases.
    Point offset_;
    mutable std::optional<Masks> masks_;
    std::optional<Accumulators> accumulators_;
};

} // namespace msb::ecmh
