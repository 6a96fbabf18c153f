#include "common/expand/masked.hpp"

namespace msb::expand {

using Avx512 = LaneBackend<MaskedTarget<Blake2s, 2>, MaskedTarget<Blake2b, 1>>;

const Backend avx512 = {Avx512::one, Avx512::one_serially, Avx512::sliced};

} // namespace msb::expand
