#include "fasthash/x86.hpp"

namespace msb::fasthash {

const Backend vaes = {Kernel<Lanes256>::multiply, Kernel<Lanes256>::absorb, stream<aes::Lanes2>};

} // namespace msb::fasthash
