// Bitcoin Cash's multiset hash on libsecp256k1's public keys. See docs/schemes/bch-ecmh.md.
#pragma once

#include "common/call.hpp"

#include <secp256k1.h>

namespace msb::prime_ecmh {

class Bch {
  public:
    static constexpr size_t digest_bytes = 32, state_bytes = 33;

    Bch(sdk::Host, const sdk::Params &);

    template <bool Remove> void update(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) apply_vartime(call, i, i + 1, Remove);
    }
    template <bool Remove> void update_batch(const sdk::Call &call) {
        apply_vartime(call, 0, call.count(), Remove);
    }
    template <bool Subtract> void merge(const sdk::Call &call) {
        add(call.other<Bch>().sum_, Subtract);
    }
    void digest(const sdk::Call &call) const;
    void save(const sdk::Call &call) const;
    void load(const sdk::Call &call);

    /// Empty for the point at infinity, which no public key can hold.
    using Point = std::optional<secp256k1_pubkey>;

  private:
    /// Applies the items from `first` up to `last`.
    void apply_vartime(const sdk::Call &call, size_t first, size_t last, bool remove);
    void add(Point point, bool negated);

    Point sum_;
};

} // namespace msb::prime_ecmh
