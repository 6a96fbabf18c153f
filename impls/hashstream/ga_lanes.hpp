// Hashstream/GA's kernels over a lane type.
#pragma once

#include "hashstream/ghash.hpp"

namespace msb::hashstream {
namespace {

template <class Lanes> constexpr GaKernels ga_kernels() {
    static_assert(GaKeys::round_keys == aes::rounds + 1);
    return {.set_key =
                [](const uint8_t *key, GaKeys &keys) {
                    set_hash_key(key, keys);
                    aes::expand_key(Lanes1::load(key + block_bytes), keys.deriver);
                },
            .derive =
                [](GaKeys &keys, Block seed) {
                    aes::expand_key(aes::encrypt(keys.deriver, seed), keys.stream);
                },
            .hash = ghash<Lanes>,
            .stream =
                [](const GaKeys &keys, Block before, Block after, const uint8_t *in, uint8_t *out,
                   size_t size) {
                    aes::ctr<Lanes, true>({keys.stream, before, after}, 0, in, out, size);
                }};
}

} // namespace
} // namespace msb::hashstream
