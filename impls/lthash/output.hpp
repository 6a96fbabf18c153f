// The output blocks of BLAKE3 and BLAKE2Xb, with one block in each lane.
//
// The blocks of an element are compressions of one message, and their starting states differ in one
// word. So the first round's other three columns are computed once for all of them.
#pragma once

#include "lthash/rounds.hpp"
#include "lthash/sums.hpp"

namespace msb::lthash {
namespace {

/// Adds an element's output blocks to a sum. `Xof` has:
///   Hash, numbered      The hash, and the word of the state that holds the block's number.
///   word(v, h, n, i)    Word i of block n, from its final state and block 0's chaining value.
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
        Mixer::template first_columns<(column + 1) % 4, (column + 2) % 4, (column + 3) % 4>(v_, m_);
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
            Mixer::template first_columns<column>(v[way], m_);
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
