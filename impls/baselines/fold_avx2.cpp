#include "baselines/fold.hpp"

void msb::baselines::fold_avx2(const uint8_t *data, size_t size, uint8_t *out) {
    using Vec [[gnu::vector_size(32)]] = uint64_t;
    fold<Vec>(data, size, out);
}
