// Sui's multiset hash on our own ristretto255. See docs/schemes/sui-ecmh.md.
#pragma once

#include "common/call.hpp"
#include "prime_ecmh/ristretto/group.hpp"

namespace msb::prime_ecmh {

class Sui {
  public:
    static constexpr size_t digest_bytes = 32, state_bytes = sizeof(Words);

    Sui(sdk::Host, const sdk::Params &, ristretto::Powers powers) : powers_(powers) {}

    template <bool Remove> void update(const sdk::Call &call) { apply(call, Remove, 1); }
    template <bool Remove> void update_batch(const sdk::Call &call) {
        apply(call, Remove, ristretto::most_derived);
    }
    template <bool Subtract> void merge(const sdk::Call &call) {
        const ristretto::Point &other = call.other<Sui>().sum_;
        sum_ = sum_ + (Subtract ? -other : other);
    }
    void digest(const sdk::Call &call) const;
    void save(const sdk::Call &call) const;
    void load(const sdk::Call &call);

  private:
    /// Derives the points of `together` elements at a time.
    void apply(const sdk::Call &call, bool remove, size_t together);

    ristretto::Powers powers_;
    ristretto::Point sum_;
};

} // namespace msb::prime_ecmh
