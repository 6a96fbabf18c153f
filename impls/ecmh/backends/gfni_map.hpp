// A linear map as 8 x 8 bit matrices, applied by GFNI. No address depends on the input.
#pragma once

#include "ecmh/arithmetic/lanes.hpp"
#include "ecmh/kernel.hpp"

#include <immintrin.h>

namespace msb::ecmh {

using U64x8 = uint64_t __attribute__((vector_size(64)));

/// Reads Layout::matrices. An instruction multiplies one input byte of eight elements by the eight
/// matrices that lead to the bytes of one output word.
template <class Lanes> struct GfniMap {

    /// Vectors that share each load of a matrix, while their sums still fit in registers.
    template <int W> static constexpr int tile = W <= 4 ? 4 : 2;

    template <class Base, int N>
    MSB_INLINE static void apply(const LinearMap &map, typename Base::Element *values) {
        constexpr int W = Base::W;
        alignas(64) uint64_t in[N][8 * W];
        MSB_UNROLL for (int v = 0; v < N; ++v) {
            MSB_UNROLL for (int i = 0; i < W; ++i) {
                _mm512_store_si512(&in[v][8 * i], transpose(__m512i(values[v][i])));
            }
        }
        // A broadcast from memory needs no vector unit. One from a register would.
        asm("" : "+m"(in));

        const auto *matrices = static_cast<const __m512i *>(map.data);
        U64x8 sums[N][W] = {};
        // Two bytes a step, as one instruction adds three values.
        _Pragma("GCC unroll 1") for (int byte = 0; byte < Base::spec.base_bytes; byte += 2) {
            MSB_UNROLL for (int i = 0; i < W; ++i) {
                MSB_UNROLL for (int v = 0; v < N; ++v) {
                    sums[v][i] ^= times(matrices[W * byte + i], in[v][byte]) ^
                                  times(matrices[W * (byte + 1) + i], in[v][byte + 1]);
                }
            }
        }
        MSB_UNROLL for (int v = 0; v < N; ++v) {
            MSB_UNROLL for (int i = 0; i < W; ++i) values[v][i] =
                U64x8(transpose(__m512i(sums[v][i])));
        }
    }

  private:
    MSB_INLINE static U64x8 times(__m512i matrices, uint64_t bytes) {
        return U64x8(_mm512_gf2p8affine_epi64_epi8(__m512i(U64x8{} | bytes), matrices, 0));
    }

    /// Swaps byte i of word j with byte j of word i.
    MSB_INLINE static __m512i transpose(__m512i words) {
        const U64x8 order = U64x8{0, 1, 2, 3, 4, 5, 6, 7} * 0x0101010101010101 + 0x3830282018100800;
        return _mm512_maskz_permutexvar_epi8(~uint64_t{0}, __m512i(order), words);
    }
};

} // namespace msb::ecmh
