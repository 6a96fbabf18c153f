// ChaCha20 (RFC 8439) with one block in each lane of a vector of any width. It is in an unnamed
// namespace, so that it cannot be linked into a path for another CPU.
#pragma once

#include "common/chacha.hpp"
#include "muhash/bitcoin/chacha.hpp"

#include <utility>

namespace msb::muhash {
namespace {

template <size_t Width> class ChaChaLanes {
    using Vec = typename chacha::Rounds<Width>::Vec;
    using Indices = std::make_index_sequence<Width>;
    static constexpr size_t blocks = bitcoin_words / 8, group = ChaChaKernels::group;
    static constexpr size_t key_words = ChaChaKernels::key_words;

  public:
    static void one(const uint32_t *key, uint8_t *out) {
        Vec keys[key_words], x[16];
        for (size_t w = 0; w < key_words; ++w) keys[w] = Vec{} + key[w];
        for (size_t first = 0; first < blocks; first += Width) {
            block(x, keys, lane_numbers(Indices()) + static_cast<uint32_t>(first));
            for (size_t lane = 0; lane < Width && first + lane < blocks; ++lane) {
                for (size_t w = 0; w < 16; ++w) {
                    const uint32_t word = x[w][lane];
                    __builtin_memcpy(out + 64 * (first + lane) + 4 * w, &word, 4);
                }
            }
        }
    }

    /// A vector wider than the group holds several blocks of each key.
    static void sliced(const uint32_t *keys, uint64_t *out) {
        constexpr size_t keys_at_once = Width < group ? Width : group;
        constexpr size_t blocks_at_once = Width / keys_at_once;
        static_assert(blocks % blocks_at_once == 0);
        for (size_t first_key = 0; first_key < group; first_key += keys_at_once) {
            Vec key[key_words], x[16];
            for (size_t w = 0; w < key_words; ++w) {
                key[w] = repeated<keys_at_once>(keys + w * group + first_key, Indices());
            }
            for (size_t first = 0; first < blocks; first += blocks_at_once) {
                block(x, key,
                      lane_numbers(Indices()) / uint32_t{keys_at_once} +
                          static_cast<uint32_t>(first));
                for (size_t w = 0; w < 8; ++w) {
                    uint64_t *row = out + (8 * first + w) * group + first_key;
                    const Vec low = paired<0>(x[2 * w], x[2 * w + 1], Indices());
                    const Vec high = paired<Width / 2>(x[2 * w], x[2 * w + 1], Indices());
                    __builtin_memcpy(row, &low, sizeof low);
                    __builtin_memcpy(row + (blocks_at_once == 1 ? Width / 2 : 8 * group), &high,
                                     sizeof high);
                }
            }
        }
    }

  private:
    template <size_t... I> static Vec lane_numbers(std::index_sequence<I...>) { return Vec{I...}; }

    template <size_t Period, size_t... I>
    static Vec repeated(const uint32_t *words, std::index_sequence<I...>) {
        return Vec{words[I % Period]...};
    }

    /// Half of the lanes, from `First` on, as 64-bit words.
    template <size_t First, size_t... I>
    static Vec paired(Vec low, Vec high, std::index_sequence<I...>) {
        return __builtin_shufflevector(low, high, (First + I / 2 + I % 2 * Width)...);
    }

    [[gnu::always_inline]] static void block(Vec (&x)[16], const Vec *key, Vec counter) {
        Vec start[16] = {};
        for (size_t w = 0; w < 4; ++w) start[w] += chacha::constants[w];
        for (size_t w = 0; w < key_words; ++w) start[4 + w] = key[w];
        start[12] = counter;
        chacha::Rounds<Width>::block(x, start);
    }
};

} // namespace
} // namespace msb::muhash
