// What the back ends for x86-64 share: the 256-bit lane type, and counter mode.
#pragma once

#include "common/aes.hpp"
#include "fasthash/kernel.hpp"

namespace msb::fasthash {
namespace {

#ifdef __VPCLMULQDQ__
struct Lanes256 {
    using Vec = __m256i;
    using Single = Lanes256;
    static constexpr size_t chunks = 1, width = 8;

    static Vec repeat(const Pair &pair) { return aes::Lanes2::load(pair.bytes); }
    static Vec load(const Pair *pairs) { return repeat(*pairs); }
    static Vec blocks(const uint8_t *data) {
        return aes::Lanes2::broadcast(aes::Lanes1::load(data));
    }
    static Vec round(Vec x, Vec key) { return aes::Lanes2::round(x, key); }
    template <int I, int J> static Vec product(Vec x, Vec y) {
        return _mm256_clmulepi64_epi128(x, y, I | J << 4);
    }
    static Vec up(Vec x) { return _mm256_bslli_epi128(x, 8); }
    static Vec down(Vec x) { return _mm256_bsrli_epi128(x, 8); }
    static Vec single(Vec x) { return x; }
    static Pair store(Vec x) {
        Pair pair;
        aes::Lanes2::store(pair.bytes, x);
        return pair;
    }
};
#endif

template <class AesLanes>
void stream(const uint8_t *key, uint64_t first, const uint8_t *in, uint8_t *out, size_t size) {
    __m128i keys[aes::rounds + 1];
    aes::expand_key(aes::Lanes1::load(key), keys);
    if (in == nullptr) {
        aes::ctr<AesLanes, false>({keys}, first, in, out, size);
    } else {
        aes::ctr<AesLanes, true>({keys}, first, in, out, size);
    }
}

} // namespace
} // namespace msb::fasthash
