// Sui's multiset hash on libsodium's ristretto255. See docs/schemes/sui-ecmh.md.
#pragma once

#include "common/call.hpp"

#include <array>

namespace msb::prime_ecmh {

class SodiumSui {
  public:
    static constexpr size_t digest_bytes = 32, state_bytes = 32;

    SodiumSui(sdk::Host, const sdk::Params &);

    template <bool Remove> void update(const sdk::Call &call) { apply(call, Remove); }
    /// libsodium takes and gives only encoded points, so a batch has no work to share.
    template <bool Remove> void update_batch(const sdk::Call &call) { apply(call, Remove); }
    template <bool Subtract> void merge(const sdk::Call &call) {
        add(call.other<SodiumSui>().sum_, Subtract);
    }
    void digest(const sdk::Call &call) const;
    void save(const sdk::Call &call) const { call.write(0, sum_); }
    void load(const sdk::Call &call);

  private:
    /// A canonical encoding. The identity's is all zeros.
    using Point = std::array<uint8_t, state_bytes>;

    void apply(const sdk::Call &call, bool remove);
    void add(Point point, bool negated);

    Point sum_{};
};

} // namespace msb::prime_ecmh
