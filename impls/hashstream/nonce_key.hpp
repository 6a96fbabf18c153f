// Hashstream/GA derives a key from a nonce's first 15 bytes, and keeps it while they stay the same.
#pragma once

#include "hashstream/values.hpp"

namespace msb::hashstream {

class NonceKeyCache {
  public:
    /// Calls `derive(nonce[0:15] || 0x01)`, unless the last call's key still serves.
    template <class Derive> void refresh(Nonce nonce, const Derive &derive) {
        const uint64_t marked = (nonce.counter & ~uint64_t{0xff}) | 1;
        if (marked == marked_ && nonce.prefix == prefix_) return;
        derive(Block{static_cast<long long>(nonce.prefix),
                     static_cast<long long>(__builtin_bswap64(marked))});
        prefix_ = nonce.prefix;
        marked_ = marked;
    }
    void forget() { marked_ = 0; }

  private:
    uint64_t prefix_ = 0;
    uint64_t marked_ = 0; ///< Odd while there is a key
};

/// What is XORed into be128(i) to make the input of the stream's block i.
inline Block counter_mask(Block hash, Nonce nonce) {
    return hash ^ Block { static_cast<uint8_t>(nonce.counter), 0 };
}

} // namespace msb::hashstream
