// The rounds of ChaCha20 (RFC 8439) on vectors of any width. They are in an unnamed namespace, so
// that they cannot be linked into a path for another CPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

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
    template <size_t Bytes, size_t... I>
    static Vec rotated_bytes(Vec x, std::index_sequence<I...>) {
        using ByteVec = typename VectorOf<uint8_t, 4 * Width>::Type;
        return (Vec)__builtin_shufflevector((ByteVec)x, (ByteVec)x,
                                            (I / 4 * 4 + (I + 4 - Bytes) % 4)...);
    }

    template <unsigned Bits> [[gnu::always_inline]] static void mix(Vec &sum, Vec term, Vec &x) {
        sum += term;
        x ^= sum;
        // AVX2 has no rotation, but has a shuffle of bytes.
        if constexpr (Width == 8 && Bits % 8 == 0) {
            x = rotated_bytes<Bits / 8>(x, std::make_index_sequence<4 * Width>());
        } else {
            x = x << Bits | x >> (32 - Bits);
        }
    }
};

} // namespace
} // namespace msb::chacha
