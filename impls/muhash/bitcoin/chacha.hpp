// What the files that build ChaCha20 for one instruction set offer.
#pragma once

#include "muhash/kernels.hpp"

namespace msb::muhash {

/// The first bitcoin_words 64-bit words of the key stream, with the nonce and the counter at zero.
struct ChaChaKernels {
    static constexpr size_t key_words = 8, group = LaneKernels::stride;

    void (*one)(const uint32_t *key, uint8_t *out);
    /// For a group of keys. Word w of key or stream j is at [w * group + j].
    void (*sliced)(const uint32_t *keys, uint64_t *out);
};

ChaChaKernels portable_chacha();
ChaChaKernels avx2_chacha();
ChaChaKernels avx512_chacha();

} // namespace msb::muhash
