// The output blocks of BLAKE3 and BLAKE2Xb, with one block in each lane.
//
// The blocks of an element are compressions of one message, and their starting states differ in one
// word. So the first round's other three columns are computed once for all of them.
#pragma once

#include "lthash/sums.hpp"

namespace msb::lthash {
namespace {

/// The rounds of a hash on `Ways` interleaved states. Message words from `Words` on are zero.
template <class Hash, size_t Words, class V> struct Rounds {
    /// Half of the function G. Steps 0 and 1 of a round are on columns, 2 and 3 on diagonals.
    template <size_t Step, size_t G> MSB_ROUND static void half(V *v, const V *m) {
        constexpr size_t slant = Step / 2 % 2;
        constexpr size_t word = Hash::schedule[Step / 4 % 10][8 * slant + 2 * G + Step % 2];
        if constexpr (word < Words) v[G] += m[word];
        expand::mix<Hash, Step % 2>(v[G], v[4 + (G + slant) % 4], v[8 + (G + 2 * slant) % 4],
                                    v[12 + (G + 3 * slant) % 4]);
    }

    template <size_t G> MSB_ROUND static void first_column(V *v, const V *m) {
        half<0, G>(v, m);
        half<1, G>(v, m);
    }

    /// Everything after the first round's columns.
    template <size_t Ways> MSB_ROUND static void rest(V (&v)[Ways][16], const V *m) {
        steps(v, m, std::make_index_sequence<2 * Hash::rounds - 1>());
    }

  private:
    template <size_t Layer, size_t Ways> MSB_ROUND static void layer(V (&v)[Ways][16], const V *m) {
        constexpr size_t s = 2 * Layer;
#pragma GCC unroll 2
        for (size_t way = 0; way < Ways; ++way) {
            V *x = v[way];
            if constexpr (sizeof(V) == sizeof(typename Hash::Word)) {
                // Scalar code is short of registers, so it finishes each G before the next.
                half<s, 0>(x, m), half<s + 1, 0>(x, m), half<s, 1>(x, m), half<s + 1, 1>(x, m);
                half<s, 2>(x, m), half<s + 1, 2>(x, m), half<s, 3>(x, m), half<s + 1, 3>(x, m);
            } else {
                half<s, 0>(x, m), half<s, 1>(x, m), half<s, 2>(x, m), half<s, 3>(x, m);
                half<s + 1, 0>(x, m), half<s + 1, 1>(x, m), half<s + 1, 2>(x, m),
                    half<s + 1, 3>(x, m);
            }
        }
    }

    template <size_t Ways, size_t... Layer>
    MSB_ROUND static void steps(V (&v)[Ways][16], const V *m, std::index_sequence<Layer...>) {
        (layer<Layer + 1>(v, m), ...);
    }
};

/// Adds an element's output blocks to a sum. `Xof` has:
///   Hash, numbered      The hash, and the word of the state that holds the block's number.
///   word(v, h, i)       Word i of the block, from the final state and the chaining value.
template <class Xof, size_t Words, size_t Ways, class V> class Output {
    using Hash = typename Xof::Hash;
    using Word = typename Hash::Word;
    using Group = Sums<Word, V>;
    using Mixer = Rounds<Hash, Words, V>;
    static constexpr size_t width = Group::width, column = Xof::numbered % 4;
    static constexpr size_t step_bytes = Ways * Group::group_bytes;
    static_assert(most_bytes % step_bytes == 0);

  public:
    /// `state` is that of block 0 before its rounds.
    MSB_INLINE Output(const Word *state, const Word *message) {
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; ++i) v_[i] = V{} + state[i];
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; ++i) h_[i] = v_[i];
#pragma GCC unroll 16
        for (size_t i = 0; i < Words; ++i) m_[i] = V{} + message[i];
        Mixer::template first_column<(column + 1) % 4>(v_, m_);
        Mixer::template first_column<(column + 2) % 4>(v_, m_);
        Mixer::template first_column<(column + 3) % 4>(v_, m_);
    }

    MSB_INLINE void add_to(Format format, Sum &sum, Factor factor) const {
        for (size_t at = 0; at < format.bytes; at += step_bytes) {
            V out[Ways][Group::words];
            blocks(at / block_bytes, out);
            Group::template add<step_bytes>(format.counter, sum.bytes + at, out, factor);
        }
    }

  private:
    template <size_t... I> MSB_INLINE static V lane_numbers(std::index_sequence<I...>) {
        return V{I...};
    }

    [[gnu::noinline]] void blocks(size_t first, V (&out)[Ways][Group::words]) const {
        V v[Ways][16], numbers[Ways];
#pragma GCC unroll 2
        for (size_t way = 0; way < Ways; ++way) {
#pragma GCC unroll 16
            for (size_t i = 0; i < 16; ++i) v[way][i] = v_[i];
            numbers[way] = lane_numbers(std::make_index_sequence<width>()) +
                           static_cast<Word>(first + way * width);
            v[way][Xof::numbered] ^= numbers[way];
            Mixer::template first_column<column>(v[way], m_);
        }
        Mixer::rest(v, m_);
#pragma GCC unroll 2
        for (size_t way = 0; way < Ways; ++way) {
#pragma GCC unroll 16
            for (size_t i = 0; i < Group::words; ++i) {
                out[way][i] = Xof::word(v[way], h_, numbers[way], i);
            }
        }
    }

    V v_[16], h_[8], m_[Words];
};

} // namespace
} // namespace msb::lthash
