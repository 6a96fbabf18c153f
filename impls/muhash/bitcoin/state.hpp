// Bitcoin Core's MuHash3072: MuHash with its own element hash, digest and rules for loading. See
// docs/schemes/bitcoin-muhash3072.md.
#pragma once

#include "muhash/bitcoin/element_hash.hpp"
#include "muhash/muhash.hpp"

#include <gmp.h>

namespace msb::muhash {

template <class Ring, class Hasher = BitcoinHasher> class BitcoinMuHash {
    using Call = sdk::Call;
    static constexpr size_t bytes = bitcoin_bits / 8;

  public:
    BitcoinMuHash(sdk::Host host, const sdk::Params &params, Isa isa, LaneKernelsFor lanes)
        : fraction_(host, params, &bitcoin_modulus(), isa, lanes) {}

    template <bool Remove> void update(const Call &call) {
        fraction_.template update<Remove>(call);
    }
    template <bool Remove> void update_batch(const Call &call) {
        fraction_.template update_batch<Remove>(call);
    }
    template <bool Subtract> void merge(const Call &call) {
        fraction_.merge_with(call.other<BitcoinMuHash>().fraction_, Subtract);
    }

    void digest(const Call &call) {
        std::array<uint8_t, bytes> quotient;
        fraction_.write_quotient(quotient.data());
        call.write(0, sha256(quotient));
    }

    void save(const Call &call) { fraction_.save(call); }

    /// Takes numbers from p on, as Core does. Unlike Core it refuses 0 and p: no multiset gives
    /// them, and the digest would never change again.
    void load(const Call &call) {
        const sdk::ByteView saved = sdk::only_item_of_size(call, 2 * bytes, "saved state");
        const uint64_t *p = bitcoin_modulus().p.data();
        uint64_t words[2 * bitcoin_words];
        std::memcpy(words, saved.data(), sizeof words);
        for (uint64_t *side : {words, words + bitcoin_words}) {
            if (mpn_cmp(side, p, bitcoin_words) >= 0) mpn_sub_n(side, side, p, bitcoin_words);
        }
        fraction_.restore({reinterpret_cast<const uint8_t *>(words), sizeof words});
    }

  private:
    MuHash<Ring, Hasher> fraction_;
};

} // namespace msb::muhash
