#include "common/expand/shuffled.hpp"
#include "lthash/kernels.hpp"

namespace msb::lthash {
namespace {

struct Target : expand::ShuffleTarget<expand::ScalarEngine<expand::Blake2s>, 32> {
    using Reader = expand::ShuffleReader;
};

} // namespace

const Backend avx2 = backend_of<Target, Vector<uint64_t, 32>, 1>;

} // namespace msb::lthash
