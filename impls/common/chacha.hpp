// The rounds of ChaCha20 (RFC 8439) on vectors of any width. They are in an unnamed namespace, so
// that they cannot be linked into a path for another CPU.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace msb::chacha {
namespace {

template <class T, size_t Count> struct VectorOf {
    // GCC drops this attribute from an alias of a dependent type.
    typedef T Type __attribute__((vector_size(Count * sizeof(T))));
};

constexpr uint32_t constants[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
constexpr size_t double_rounds = 10;

template <size_t Width> class Rounds {
  public:
    using Vec = typename VectorOf<uint32_t, Width>::Type;

    [[gnu::always_inline]] static void quarter_round(Vec &a, Vec &b, Vec &c, Vec &d) {
        mix<16>(a, b, d);
        mix<12>(c, d, b);
        mix<8>(a, b, d);
        mix<7>(c, d, b);
    }

    /// The block function, with one block in each lane.
    [[gnu::always_inline]] static void block(Vec (&x)[16], const Vec (&start)[16]) {
#pragma GCC unroll 16
        for (size_t w = 0; w < 16; ++w) x[w] = start[w];
        for (size_t round = 0; round < double_rounds; ++round) {
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; ++i) {
                quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
            }
        }
#pragma GCC unroll 16
        for (size_t w = 0; w < 16; ++w) x[w] += start[w];
    }

  private:
    template <unsigned Bits> [[gnu::always_inline]] static Vec rotated(Vec x) {
#if defined(__AVX2__) && !defined(__AVX512VL__)
        // AVX2 has no rotation, but has a shuffle of bytes. Its order is hidden from Clang, which
        // would otherwise make two shuffles of each.
        if constexpr (Width == 8 && Bits % 8 == 0) {
            constexpr uint32_t first = std::rotl(0x03020100U, Bits), step = 0x04040404;
            Vec order = first + step * Vec{0, 1, 2, 3, 0, 1, 2, 3};
            __asm__("" : "+x"(order));
            return (Vec)_mm256_shuffle_epi8((__m256i)x, (__m256i)order);
        }
#endif
        return x << Bits | x >> (32 - Bits);
    }

    template <unsigned Bits> [[gnu::always_inline]] static void mix(Vec &sum, Vec term, Vec &x) {
        sum += term;
        x = rotated<Bits>(x ^ sum);
    }
};

} // namespace
} // namespace msb::chacha
