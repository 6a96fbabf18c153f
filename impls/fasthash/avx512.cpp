#include "fasthash/x86.hpp"

namespace msb::fasthash {
namespace {

// The masked forms of the intrinsics give the same instructions, without the undefined operands
// that GCC 12 warns of.
struct Lanes512 {
    using Vec = __m512i;
    using Single = Lanes256;
    static constexpr size_t chunks = 2, width = 8;

    static Vec repeat(const Pair &pair) {
        return _mm512_maskz_broadcast_i64x4(0xff, Single::repeat(pair));
    }
    static Vec load(const Pair *pairs) { return _mm512_loadu_si512(pairs); }
    static Vec blocks(const uint8_t *data) {
        return _mm512_mask_broadcast_i32x4(aes::Lanes4::broadcast(aes::Lanes1::load(data)), 0xff00,
                                           aes::Lanes1::load(data + chunk_bytes));
    }
    static Vec round(Vec x, Vec key) { return aes::Lanes4::round(x, key); }
    template <int I, int J> static Vec product(Vec x, Vec y) {
        return _mm512_clmulepi64_epi128(x, y, I | J << 4);
    }
    static Vec up(Vec x) { return _mm512_bslli_epi128(x, 8); }
    static Vec down(Vec x) { return _mm512_bsrli_epi128(x, 8); }
    static __m256i single(Vec x) {
        return __m256i{x[0], x[1], x[2], x[3]} ^ __m256i { x[4], x[5], x[6], x[7] };
    }
};

} // namespace

const Backend avx512 = {Kernel<Lanes512>::multiply, Kernel<Lanes512>::absorb, stream<aes::Lanes4>};

} // namespace msb::fasthash
