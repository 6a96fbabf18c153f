#include "baselines/fold.hpp"

void msb::baselines::fold_avx512(const uint8_t *data, size_t size, uint8_t *out) {
    using Vec [[gnu::vector_size(64)]] = uint64_t;
    fold<Vec>(data, size, out);
}
