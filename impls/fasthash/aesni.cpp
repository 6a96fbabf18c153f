#include "fasthash/x86.hpp"

namespace msb::fasthash {
namespace {

struct Block : aes::Lanes1 {
    template <int I, int J> static Vec product(Vec x, Vec y) {
        return _mm_clmulepi64_si128(x, y, I | J << 4);
    }
    static Vec up(Vec x) { return _mm_slli_si128(x, 8); }
    static Vec down(Vec x) { return _mm_srli_si128(x, 8); }
};

using Hash = Kernel<Apart<Block, 4>>;

} // namespace

const Backend aesni = {Hash::multiply, Hash::absorb, stream<aes::Lanes1>};

} // namespace msb::fasthash
