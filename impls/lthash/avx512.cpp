#include "common/expand/masked.hpp"
#include "lthash/kernels.hpp"

namespace msb::lthash {
namespace {

struct Target : expand::MaskedTarget<expand::Blake2s, 1> {
    using Reader = expand::MaskedReader;
};

} // namespace

// Two states fit the 32 registers, and hide the latency of CPUs whose vector steps take two cycles.
const Backend avx512 = backend_of<Target, Vector<uint64_t, 64>, 2>;

} // namespace msb::lthash
