#include "common/expand/shuffled.hpp"

namespace msb::expand {

// A row of BLAKE2b does not fit a register, and split in two it is no faster than scalar code.
using Sse41 = LaneBackend<ShuffleTarget<RowEngine<Blake2s, ShuffleReader>, 16>,
                          ShuffleTarget<ScalarEngine<Blake2b>, 16>>;

const Backend sse41 = {Sse41::one, Sse41::one_serially, Sse41::sliced};

} // namespace msb::expand
