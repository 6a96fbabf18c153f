// A linear map by byte shuffles, each a look-up in a table of 16 bytes that sits in a register. No
// address depends on the input, and one pass over the tables serves eight vectors of elements.
#pragma once

#include "ecmh/arithmetic/lanes.hpp"
#include "ecmh/kernel.hpp"

namespace msb::ecmh {

/// Reads Layout::nibbles. Within each 16 bytes of a Word, the lane type must also provide
/// zip_low(a, b) and zip_high(a, b), which interleave bytes, and look_up(table, indices).
template <class Lanes> struct ShuffleMap {
    using Word = typename Lanes::Word;
    using Planes = Terms<Lanes, Word, 8>;

    template <int W> static constexpr int tile = 8;

    template <class Base, int N>
    [[gnu::noinline]] static void apply(const LinearMap &map, typename Base::Element *values) {
        static_assert(N == 8);
        Word nibbles[16 * Base::W];
        const Word low_nibbles = Lanes::splat(0x0f0f0f0f0f0f0f0f);
        for (int word = 0; word < Base::W; ++word) {
            Planes planes;
            MSB_UNROLL for (int i = 0; i < 8; ++i) planes[i] = values[i][word];
            planes = rotate<4>(planes);
            MSB_UNROLL for (int i = 0; i < 8; ++i) {
                nibbles[16 * word + 2 * i] = planes[i] & low_nibbles;
                nibbles[16 * word + 2 * i + 1] = planes[i] >> 4 & low_nibbles;
            }
        }
        const auto *table = static_cast<const uint8_t *>(map.data);
        for (int word = 0; word < Base::W; ++word) {
            Planes sums{};
            _Pragma("GCC unroll 2") for (int n = 0; n < (Base::spec.map_bits + 3) / 4; ++n) {
                MSB_UNROLL for (int i = 0; i < 8; ++i, table += 16) {
                    sums[i] ^= Lanes::look_up(table, nibbles[n]);
                }
            }
            sums = rotate<3>(sums);
            MSB_UNROLL for (int i = 0; i < 8; ++i) values[i][word] = sums[i];
        }
    }

  private:
    /// A byte's place is 7 bits: its register, then its position among 16. A round of zips rotates
    /// those bits by one. Four rounds put byte i of every element in register i; three undo that.
    template <int Rounds> MSB_INLINE static Planes rotate(Planes planes) {
        MSB_UNROLL for (int round = 0; round < Rounds; ++round) {
            const Planes old = planes;
            MSB_UNROLL for (int i = 0; i < 4; ++i) {
                planes[2 * i] = Lanes::zip_low(old[i], old[i + 4]);
                planes[2 * i + 1] = Lanes::zip_high(old[i], old[i + 4]);
            }
        }
        return planes;
    }
};

} // namespace msb::ecmh
