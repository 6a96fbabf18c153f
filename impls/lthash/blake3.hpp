// The compression function of BLAKE3 (O'Connor, Aumasson, Neves and Wilcox-O'Hearn).
#pragma once

#include "lthash/rounds.hpp"
#include "lthash/sums.hpp"

namespace msb::lthash {
namespace {

struct Blake3 : expand::Blake2s {
    static constexpr size_t rounds = 7, chunk_bytes = 1024;
    enum Flag : uint32_t { chunk_start = 1, chunk_end = 2, parent = 4, root = 8 };

    /// Each round permutes the message words of the round before.
    struct Schedule {
        uint8_t at[rounds][16];
    };
    static constexpr Schedule permuted = [] {
        constexpr uint8_t next[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
        Schedule made{};
        for (size_t round = 0; round < rounds; ++round) {
            for (uint8_t i = 0; i < 16; ++i) {
                made.at[round][i] = round == 0 ? i : made.at[round - 1][next[i]];
            }
        }
        return made;
    }();
    static constexpr const auto &schedule = permuted.at;
};

/// The last row of the state: the counter's two halves, the block's length and the flags.
template <class V> struct Tweak {
    V at[4];
};

/// Takes the chaining value in each lane through a block.
template <class V> [[gnu::noinline]] void chain(V *h, const V *m, const Tweak<V> &tweak) {
    V v[1][16];
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; ++i) {
        v[0][i] = i < 8 ? h[i] : i < 12 ? V{} + Blake3::iv[i % 8] : tweak.at[i % 4];
    }
    Rounds<Blake3, 16, V>::all(v, m);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i) h[i] = v[0][i] ^ v[0][8 + i];
}

/// The same for a few states, as rows: each 16 bytes of a vector hold a row of one state. With
/// fewer instructions to a step it takes half as long, which counts when most lanes would be idle.
template <class V> class Rows {
    static constexpr auto each_lane = std::make_index_sequence<expand::width_of<V>>();

  public:
    /// `h` is the two rows of the chaining values, `block` the four of the message.
    [[gnu::noinline]] static void chain(V *h, const V *block, const V &tweak) {
        V m[16];
        spread(block, m, std::make_index_sequence<16>());
        V a = h[0], b = h[1], c = constants(0, each_lane), d = tweak;
        steps(a, b, c, d, m, std::make_index_sequence<4 * Blake3::rounds>());
        h[0] = a ^ c;
        h[1] = b ^ d;
    }

    /// The first or second row of the initial chaining value.
    template <size_t... I> MSB_INLINE static V constants(size_t row, std::index_sequence<I...>) {
        return V{Blake3::iv[4 * row + I % 4]...};
    }

  private:
    /// Word i of each row comes from word (First + i * Stride) % 4.
    template <size_t First, size_t Stride, size_t... I>
    MSB_ROUND static V pick(V x, std::index_sequence<I...>) {
        return __builtin_shufflevector(x, x, (I / 4 * 4 + (First + I * Stride) % 4)...);
    }
    template <size_t By> MSB_ROUND static V turn(V x) { return pick<By, 1>(x, each_lane); }

    template <size_t... W>
    MSB_ROUND static void spread(const V *block, V *m, std::index_sequence<W...>) {
        ((m[W] = pick<W % 4, 0>(block[W / 4], each_lane)), ...);
    }

    /// Takes from y the words whose place has this bit.
    template <size_t Bit, size_t... I>
    MSB_ROUND static V blend(V x, V y, std::index_sequence<I...>) {
        return __builtin_shufflevector(x, y, ((I & Bit) == 0 ? I : I + sizeof...(I))...);
    }

    /// As in expand::RowEngine, row b stays put, so on the diagonals place i runs G number i - 1.
    template <size_t Step> MSB_ROUND static void step(V &a, V &b, V &c, V &d, const V *m) {
        constexpr size_t slant = Step / 2 % 2, half = Step % 2, g = 3 * slant;
        constexpr const uint8_t *s = Blake3::schedule[Step / 4] + 8 * slant + half;
        a += blend<2>(blend<1>(m[s[2 * g]], m[s[(2 * g + 2) % 8]], each_lane),
                      blend<1>(m[s[(2 * g + 4) % 8]], m[s[(2 * g + 6) % 8]], each_lane), each_lane);
        pin(a);
        expand::mix<Blake3, half>(a, b, c, d);
        if constexpr (half == 1) {
            a = turn<slant ? 1 : 3>(a);
            c = turn<slant ? 3 : 1>(c);
            d = turn<2>(d);
        }
    }

    template <size_t... Step>
    MSB_ROUND static void steps(V &a, V &b, V &c, V &d, const V *m, std::index_sequence<Step...>) {
        (step<Step>(a, b, c, d, m), ...);
    }
};

} // namespace
} // namespace msb::lthash
