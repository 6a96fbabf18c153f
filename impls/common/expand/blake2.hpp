// The compression function of BLAKE2s and BLAKE2b (RFC 7693), written once over a lane type.
//
// The kernel headers of this folder keep everything in an unnamed namespace and call no inline
// function of the standard library. Each instruction set's file thus has its own copies, and the
// linker cannot hand a wide one to a narrow path.
#pragma once

#include "common/expand/backend.hpp"

#include <cstring>
#include <utility>

#define MSB_INLINE [[gnu::always_inline]] inline
/// For the rounds, which are unsigned arithmetic at fixed indices. Checks in each of their
/// thousands of unrolled steps would find nothing, and take minutes to compile.
#define MSB_ROUND [[gnu::always_inline]] __attribute__((no_sanitize("undefined"))) inline

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

namespace msb::expand {
namespace {

constexpr uint8_t sigma[10][16] = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                   {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
                                   {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
                                   {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
                                   {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
                                   {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
                                   {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
                                   {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
                                   {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
                                   {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0}};

struct Blake2s {
    using Word = uint32_t;
    static constexpr size_t rounds = 10, block_bytes = 64, digest_bytes = 32;
    static constexpr int rotations[4] = {16, 12, 8, 7};
    static constexpr Word iv[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                   0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    static constexpr const auto &schedule = sigma;
    static const Word *start(const Plan &plan) { return plan.start32; }
};

struct Blake2b {
    using Word = uint64_t;
    static constexpr size_t rounds = 12, block_bytes = 128, digest_bytes = 64;
    static constexpr int rotations[4] = {32, 24, 16, 63};
    static constexpr Word iv[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                   0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                   0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    static constexpr const auto &schedule = sigma;
    static const Word *start(const Plan &plan) { return plan.start64; }
};

template <class T, size_t Bytes> struct VectorOf {
    using Type [[gnu::vector_size(Bytes)]] = T;
};
template <class T, size_t Bytes> using Vector = typename VectorOf<T, Bytes>::Type;

constexpr size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/// The bytes that precede the message: the key's block, if any.
template <class Hash> uint64_t preamble(const Plan &plan) {
    return plan.keyed ? Hash::block_bytes : 0;
}

/// Rotates each word right. `V` is a word or a vector of words.
template <class Word, int Bits, class V> MSB_ROUND V rotate(V x) {
    constexpr int word_bits = 8 * sizeof(Word);
#if defined(__SSSE3__) && !defined(__AVX512VL__)
    // These have no vector rotation, but one shuffle moves whole bytes.
    if constexpr (sizeof(V) > sizeof(Word) && Bits % 8 == 0) {
        using Bytes = Vector<uint8_t, sizeof(V)>;
        constexpr size_t size = sizeof(Word);
        return [x]<size_t... I>(std::index_sequence<I...>) {
            Bytes order = {(I % 16 / size * size + (I + Bits / 8) % size)...};
            // Left to see the pattern, clang turns some of these into two shuffles.
            __asm__("" : "+x"(order));
#if defined(__AVX2__)
            if constexpr (sizeof(V) == 32) {
                using Chars = Vector<char, 32>;
                return (V)__builtin_ia32_pshufb256((Chars)x, (Chars)order);
            } else
#endif
            {
                using Chars = Vector<char, sizeof(V)>;
                return (V)__builtin_ia32_pshufb128((Chars)x, (Chars)order);
            }
        }(std::make_index_sequence<sizeof(V)>());
    }
#endif
    return x >> Bits | x << (word_bits - Bits);
}

/// Half of the function G, for an `a` that already holds its message word.
template <class Hash, size_t Half, class V> MSB_ROUND void mix(V &a, V &b, V &c, V &d) {
    using Word = typename Hash::Word;
    a += b;
    d = rotate<Word, Hash::rotations[2 * Half]>(d ^ a);
    c += d;
    b = rotate<Word, Hash::rotations[2 * Half + 1]>(b ^ c);
}

/// One hash in each lane of `V`, about to take a block.
template <class V> struct Lanes {
    V h[8];
    V m[16];
    V count_low, count_high;
    V last; ///< All ones in the lanes whose block is their last
};

/// A quarter of a round: four of the eight halves of G on the columns, or on the diagonals.
template <class Hash, size_t Words, size_t Step, class V, size_t Ways>
MSB_ROUND void quarter_round(V (&v)[Ways][16], const Lanes<V> *lanes) {
    constexpr size_t round = Step / 4 % 10, slant = Step / 2 % 2;
    // Scalar code is short of registers, so it finishes each G before it starts the next.
    constexpr bool scalar = sizeof(V) == sizeof(typename Hash::Word);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
        const size_t g = scalar ? Step % 2 * 2 + i / 2 : i, half = scalar ? i % 2 : Step % 2;
        const size_t word = Hash::schedule[round][8 * slant + 2 * g + half];
#pragma GCC unroll 2
        for (size_t way = 0; way < Ways; ++way) {
            V *x = v[way];
            if (word < Words) x[g] += lanes[way].m[word];
            V &b = x[4 + (g + slant) % 4], &c = x[8 + (g + 2 * slant) % 4];
            V &d = x[12 + (g + 3 * slant) % 4];
            half == 0 ? mix<Hash, 0>(x[g], b, c, d) : mix<Hash, 1>(x[g], b, c, d);
        }
    }
}

template <class Hash, size_t Words, class V, size_t Ways, size_t... Step>
MSB_ROUND void all_rounds(V (&v)[Ways][16], const Lanes<V> *lanes, std::index_sequence<Step...>) {
    (quarter_round<Hash, Words, Step>(v, lanes), ...);
}

/// Updates `h` in `Ways` independent sets of lanes, interleaved to hide latency. Message words from
/// `Words` on are taken as zero and not read.
template <class Hash, size_t Ways, size_t Words, class V>
[[gnu::noinline]] void compress(Lanes<V> *lanes) {
    V v[Ways][16];
#pragma GCC unroll 2
    for (size_t way = 0; way < Ways; ++way) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; ++i) {
            v[way][i] = lanes[way].h[i];
            v[way][8 + i] = V{} + Hash::iv[i];
        }
        v[way][12] ^= lanes[way].count_low;
        v[way][13] ^= lanes[way].count_high;
        v[way][14] ^= lanes[way].last;
    }
    all_rounds<Hash, Words>(v, lanes, std::make_index_sequence<4 * Hash::rounds>());
#pragma GCC unroll 2
    for (size_t way = 0; way < Ways; ++way) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; ++i) lanes[way].h[i] ^= v[way][i] ^ v[way][8 + i];
    }
}

/// The part of a byte count that does not fit the hash's word.
template <class Word> Word high_part(uint64_t count) { return sizeof(Word) == 4 ? count >> 32 : 0; }

} // namespace
} // namespace msb::expand
