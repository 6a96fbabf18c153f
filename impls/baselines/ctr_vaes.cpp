#include "baselines/kernels.hpp"
#include "common/aes.hpp"

void msb::baselines::ctr_vaes(const uint8_t *key, const uint8_t *in, uint8_t *out, size_t size) {
    __m128i keys[aes::rounds + 1];
    aes::expand_key(aes::Lanes1::load(key), keys);
    aes::ctr<aes::Lanes2, true>({keys}, 0, in, out, size);
}
