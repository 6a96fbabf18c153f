// One element in plain 64-bit integers.
#pragma once

#include "ecmh/arithmetic/lanes.hpp"

namespace msb::ecmh {

/// `Self` derives from this in an anonymous namespace.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only static members
template <class Self> struct PortableLane {
    using Word = uint64_t;
    using Wide = __uint128_t;
    static constexpr size_t count = 1;
    static constexpr bool packed = false;
    static constexpr bool hardware = false;

    static Word splat(uint64_t value) { return value; }
    static Word load(const uint64_t *words) { return *words; }
    static uint64_t first(Word word) { return word; }
    static Word low(Wide wide) { return static_cast<Word>(wide); }
    static Word high(Wide wide) { return static_cast<Word>(wide >> 64); }
    static Word parity(Word word) { return parity_mask(word); }

    /// Integer products of every fourth bit. With the lowest four bits of `a` set aside, at most
    /// 15 ones meet in a column, so carries stay within the three unused bits above it.
    [[gnu::noinline, gnu::const]] static Wide multiply(Word a, Word b) {
        constexpr Word comb = 0x1111111111111111;
        constexpr Wide wide_comb = Wide{comb} << 64 | comb;
        Wide product = 0;
        Wide set_aside = 0;
        MSB_UNROLL for (int column = 0; column < 4; ++column) {
            Wide sum = 0;
            MSB_UNROLL for (int i = 0; i < 4; ++i) {
                sum ^= Wide{a & comb << 4 << i} * (b & comb << (column - i + 4) % 4);
            }
            product |= sum & wide_comb << column;
            // Copies of four bits, four places apart, do not overlap.
            set_aside ^= Wide{a & 15} * (b & comb << column);
        }
        return product ^ set_aside;
    }

    MSB_INLINE static void square(Word a, Word &low, Word &high) {
        U64x2 halves = {a & 0xffffffff, a >> 32};
        halves = (halves | halves << 16) & 0x0000ffff0000ffff;
        halves = (halves | halves << 8) & 0x00ff00ff00ff00ff;
        halves = (halves | halves << 4) & 0x0f0f0f0f0f0f0f0f;
        halves = (halves | halves << 2) & 0x3333333333333333;
        halves = (halves | halves << 1) & 0x5555555555555555;
        low = halves[0];
        high = halves[1];
    }
};

} // namespace msb::ecmh
