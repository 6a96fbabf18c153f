// One element at a time on an AVX-512 CPU: PCLMULQDQ, with whole matrices in place of tables.
#include "ecmh/arithmetic/point_kernel.hpp"
#include "ecmh/backends/pclmul.hpp"

namespace msb::ecmh {
namespace {

using U64x8 = uint64_t __attribute__((vector_size(64)));

struct Avx512Single : PclmulLane<Avx512Single> {};

/// Reads Layout::rows. Byte r of a sum collects the terms of output bit r, so one instruction takes
/// 512 bits of the matrix, and one parity of each byte finishes. No address depends on the input.
struct RowMap {
    static constexpr bool indexed_by_input = false;

    template <class Base, int N>
    MSB_INLINE static void apply(const LinearMap &map, typename Base::Element *value) {
        constexpr int W = Base::W;
        // A load can broadcast four bytes for free, but not one. So each four are read in all four
        // rotations, which brings each of them to every row once.
        alignas(16) uint32_t in[4][4 * Base::pairs];
        MSB_UNROLL for (int i = 0; i < Base::pairs; ++i) {
            using U32x4 = uint32_t __attribute__((vector_size(16)));
            const auto quads = U32x4((*value)[i]);
            MSB_UNROLL for (int turn = 0; turn < 4; ++turn) {
                const U32x4 turned =
                    turn == 0 ? quads : quads >> 8 * turn | quads << (32 - 8 * turn);
                std::memcpy(&in[turn][4 * i], &turned, sizeof turned);
            }
        }
        asm("" : "+m"(in));

        const auto *rows = static_cast<const U64x8 *>(map.data);
        // With few words, one sum for each would be a chain too long for the vector units.
        constexpr int ways = W <= 2 ? 2 : 1;
        U64x8 sums[ways][W] = {};
        _Pragma("GCC unroll 1") for (int quad = 0; quad < (Base::spec.base_bytes + 3) / 4; ++quad) {
            MSB_UNROLL for (int turn = 0; turn < 4; ++turn) {
                const auto bytes = U64x8(_mm512_set1_epi32(static_cast<int>(in[turn][quad])));
                MSB_UNROLL for (int i = 0; i < W; ++i) {
                    sums[turn % ways][i] ^= *rows++ & bytes;
                    MSB_OPAQUE(sums[turn % ways][i]); // Keeps each term one three-input operation
                }
            }
        }
        *value = {};
        MSB_UNROLL for (int i = 0; i < W; ++i) {
            const U64x8 sum = ways == 2 ? sums[0][i] ^ sums[ways - 1][i] : sums[0][i];
            const __m512i odd =
                _mm512_gf2p8affine_epi64_epi8(__m512i(sum), _mm512_set1_epi64(0xff), 0);
            (*value)[i / 2][i % 2] = _mm512_movepi8_mask(odd);
        }
    }
};

} // namespace

std::unique_ptr<PointKernel> avx512_points(const CurveSetup &setup) {
    return make_point_kernel<Avx512Single, RowMap>(setup);
}

} // namespace msb::ecmh
