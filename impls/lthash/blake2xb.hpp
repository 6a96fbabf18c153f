// BLAKE2Xb from its root hash on (Aumasson, Neves, Wilcox-O'Hearn and Winnerlein, "BLAKE2X").
#pragma once

#include "lthash/output.hpp"

namespace msb::lthash {
namespace {

template <class V, size_t Ways> struct Blake2xb {
    using Hash = expand::Blake2b;
    /// The node offset is the low half of the parameter block's second word.
    static constexpr size_t numbered = 1;

    MSB_INLINE static V word(const V *v, const V *h, V number, size_t i) {
        return (i == numbered ? h[i] ^ number : h[i]) ^ v[i] ^ v[8 + i];
    }

    static void add(Format format, Sum &sum, const Terms &terms, const uint64_t *roots,
                    size_t stride) {
        uint64_t state[16];
        for (size_t i = 0; i < 16; ++i) state[i] = Hash::iv[i % 8];
        state[0] ^= block_bytes | uint64_t{block_bytes} << 32; // The digest's and the leaf's length
        state[1] ^= uint64_t{format.bytes} << 32;
        state[2] ^= block_bytes << 8; // The inner length
        state[12] ^= block_bytes;     // The message's length
        state[14] = ~state[14];       // Its only block is its last.
        for (size_t i = 0; i < terms.count; ++i) {
            uint64_t root[8];
            for (size_t w = 0; w < 8; ++w) root[w] = roots[w * stride + i];
            Output<Blake2xb, 8, Ways, V>(state, root).add_to(format, sum, factor_of(terms, i));
        }
    }
};

} // namespace
} // namespace msb::lthash
