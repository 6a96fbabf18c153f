#include "common/expand/shuffled.hpp"

namespace msb::expand {

using Avx2 = LaneBackend<ShuffleTarget<RowEngine<Blake2s, ShuffleReader>, 32>,
                         ShuffleTarget<RowEngine<Blake2b, ShuffleReader>, 32>>;

const Backend avx2 = {Avx2::one, Avx2::one_serially, Avx2::sliced};

} // namespace msb::expand
