// What the files that are built for one x86-64 instruction set offer. Their branches and addresses
// depend on lengths alone.
#pragma once

#include "hashstream/values.hpp"

namespace msb::hashstream {

/// Hashstream keeps its Poly1305 key r for every message, so powers of r are worth storing. Numbers
/// are modulo 2^130 - 5, in five limbs of 26 bits.
struct Poly1305Key {
    static constexpr size_t limbs = 5, pairs = 16;

    /// For the two blocks that are `pairs - p` pairs from the end of a run,
    /// weights[p][odd][limb][i] is a limb of what their 32-bit word 2 i + odd is multiplied by.
    alignas(32) uint64_t weights[pairs][2][limbs][4];
    /// What the padding bits of the last `pairs - p` pairs add.
    uint32_t padding[pairs][limbs];
    uint64_t r[2];
};

void avx2_poly1305_key(const uint8_t *r, Poly1305Key &key);
/// Poly1305 with an s of zero.
Block avx2_poly1305(const Poly1305Key &key, const uint8_t *in, size_t size);
/// XORs ChaCha20's stream from block 0 on into `in`.
void avx2_chacha20(Block key_low, Block key_high, Nonce nonce, const uint8_t *in, uint8_t *out,
                   size_t size);

struct GaKeys {
    /// GHASH reduces once for a run of blocks. The last run may also hold the block of lengths.
    static constexpr size_t run_blocks = 32, powers = run_blocks + 2, round_keys = 11;

    alignas(32) Block power[powers];  ///< Of the hash key, from the highest down to the first
    alignas(32) Block folded[powers]; ///< The XOR of each power's halves
    Block deriver[round_keys];
    Block stream[round_keys];
};

struct GaKernels {
    void (*set_key)(const uint8_t *key, GaKeys &keys);
    /// Makes the encryption of `seed` the stream's key.
    void (*derive)(GaKeys &keys, Block seed);
    Block (*hash)(const GaKeys &keys, const uint8_t *in, size_t size);
    /// XORs AES(be128(i) ^ before) ^ after into block i of `in`.
    void (*stream)(const GaKeys &keys, Block before, Block after, const uint8_t *in, uint8_t *out,
                   size_t size);
};

extern const GaKernels aesni_kernels, vaes_kernels;

} // namespace msb::hashstream
