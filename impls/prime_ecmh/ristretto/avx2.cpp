// Built with -mavx2. It calls no inline function that other files share.
#include "prime_ecmh/ristretto/packed.hpp"

#include <immintrin.h>

namespace msb::prime_ecmh::ristretto {
namespace {

struct Avx2 {
    using Vec = uint64_t __attribute__((vector_size(32)));
    static constexpr size_t count = 4;

    [[gnu::always_inline]] static Vec product(Vec a, Vec b) {
        return reinterpret_cast<Vec>(
            _mm256_mul_epu32(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
    }
    /// Without it, clang turns some products into 64-bit ones, and reorders sums until they spill.
    [[gnu::always_inline]] static Vec opaque(Vec a) {
        asm("" : "+x"(a));
        return a;
    }
};

} // namespace

void avx2_powers(Element *values, size_t count) { packed_powers<Avx2>(values, count); }

} // namespace msb::prime_ecmh::ristretto
