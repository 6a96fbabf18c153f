#include "lthash/kernels.hpp"

namespace msb::lthash {

// Every x86-64 and aarch64 CPU has vectors of 16 bytes. Two BLAKE2b lanes without a rotation gain
// too little over scalar code.
const Backend portable = backend_of<PlainTarget<16>, uint64_t, 1>;

} // namespace msb::lthash
