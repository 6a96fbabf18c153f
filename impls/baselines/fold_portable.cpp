#include "baselines/fold.hpp"

void msb::baselines::fold_portable(const uint8_t *data, size_t size, uint8_t *out) {
    using Vec [[gnu::vector_size(16)]] = uint64_t;
    fold<Vec>(data, size, out);
}
