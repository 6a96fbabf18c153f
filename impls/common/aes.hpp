// AES-128 on x86-64: rounds on vectors of blocks, the key schedule and counter mode.
//
// Include it from a file built with -maes -msse4.1, for Lanes2 with -mvaes -mavx2 too, and for
// Lanes4 also with -mavx512bw. It is in an unnamed namespace, so that it cannot be linked into a
// path for another CPU.
#pragma once

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

namespace msb::aes {
namespace {

/// One block to a vector. Vectors also have the operator ^, and + on their 64-bit words.
struct Lanes1 {
    using Vec = __m128i;
    static constexpr size_t blocks = 1;

    static Vec load(const uint8_t *in) { return _mm_loadu_si128((const Vec *)in); }
    static void store(uint8_t *out, Vec x) { _mm_storeu_si128((Vec *)out, x); }
    static Vec broadcast(__m128i block) { return block; }
    /// Each block's index, in its low word.
    static Vec indices() { return Vec{}; }
    static Vec shuffle(Vec x, Vec order) { return _mm_shuffle_epi8(x, order); }
    static Vec round(Vec x, Vec key) { return _mm_aesenc_si128(x, key); }
    static Vec last_round(Vec x, Vec key) { return _mm_aesenclast_si128(x, key); }
};

#if defined(__VAES__) && defined(__AVX2__)
struct Lanes2 {
    using Vec = __m256i;
    static constexpr size_t blocks = 2;

    static Vec load(const uint8_t *in) { return _mm256_loadu_si256((const Vec *)in); }
    static void store(uint8_t *out, Vec x) { _mm256_storeu_si256((Vec *)out, x); }
    static Vec broadcast(__m128i block) { return _mm256_broadcastsi128_si256(block); }
    static Vec indices() { return Vec{0, 0, 1, 0}; }
    static Vec shuffle(Vec x, Vec order) { return _mm256_shuffle_epi8(x, order); }
    static Vec round(Vec x, Vec key) { return _mm256_aesenc_epi128(x, key); }
    static Vec last_round(Vec x, Vec key) { return _mm256_aesenclast_epi128(x, key); }
};
#endif

#if defined(__VAES__) && defined(__AVX512BW__)
struct Lanes4 {
    using Vec = __m512i;
    static constexpr size_t blocks = 4;

    static Vec load(const uint8_t *in) { return _mm512_loadu_si512(in); }
    static void store(uint8_t *out, Vec x) { _mm512_storeu_si512(out, x); }
    /// The unmasked intrinsic has an undefined operand, which GCC 12 warns of.
    static Vec broadcast(__m128i block) { return _mm512_maskz_broadcast_i32x4(0xffff, block); }
    static Vec indices() { return Vec{0, 0, 1, 0, 2, 0, 3, 0}; }
    static Vec shuffle(Vec x, Vec order) { return _mm512_shuffle_epi8(x, order); }
    static Vec round(Vec x, Vec key) { return _mm512_aesenc_epi128(x, key); }
    static Vec last_round(Vec x, Vec key) { return _mm512_aesenclast_epi128(x, key); }
};
#endif

constexpr size_t rounds = 10;

/// Reverses the bytes of each block.
template <class Lanes> typename Lanes::Vec reversed(typename Lanes::Vec x) {
    return Lanes::shuffle(x, Lanes::broadcast(__m128i{0x08090a0b0c0d0e0f, 0x0001020304050607}));
}

/// Writes rounds + 1 round keys. With four equal columns ShiftRows does nothing, so AESENCLAST
/// gives SubWord and adds the constant, and is quicker than AESKEYGENASSIST.
inline void expand_key(__m128i key, __m128i *keys) {
    constexpr int constants[rounds] = {1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36};
    const __m128i rotated_last_word = _mm_set1_epi32(0x0c0f0e0d);
    keys[0] = key;
#pragma GCC unroll 10
    for (size_t i = 0; i < rounds; ++i) {
        const __m128i word = _mm_aesenclast_si128(_mm_shuffle_epi8(key, rotated_last_word),
                                                  _mm_set1_epi32(constants[i]));
        key ^= _mm_slli_si128(key, 4);
        key ^= _mm_slli_si128(key, 8);
        keys[i + 1] = key ^= word;
    }
}

inline __m128i encrypt(const __m128i *keys, __m128i block) {
    block ^= keys[0];
#pragma GCC unroll 10
    for (size_t i = 1; i < rounds; ++i) block = Lanes1::round(block, keys[i]);
    return Lanes1::last_round(block, keys[rounds]);
}

/// A key stream whose block i is AES(be128(i) ^ before) ^ after, for i below 2^64. Plain counter
/// mode has both masks zero.
struct Stream {
    const __m128i *keys;
    __m128i before{}, after{};
};

/// `Count` vectors from block `first` on, which belong at byte `at` of `in` and `out`.
template <class Lanes, size_t Count, bool Xor>
[[gnu::always_inline]] inline void ctr_vectors(const Stream &stream, uint64_t first,
                                               const uint8_t *in, uint8_t *out, size_t at) {
    using Vec = typename Lanes::Vec;
    const auto number = [](uint64_t n) { return Lanes::broadcast(_mm_cvtsi64_si128(n)); };
    const Vec counter = number(first) + Lanes::indices();
    const Vec head = Lanes::broadcast(stream.keys[0] ^ stream.before);
    const Vec tail = Lanes::broadcast(stream.keys[rounds] ^ stream.after);
    Vec x[Count];
#pragma GCC unroll 8
    for (size_t i = 0; i < Count; ++i) {
        x[i] = reversed<Lanes>(counter + number(i * Lanes::blocks)) ^ head;
    }
#pragma GCC unroll 10
    for (size_t round = 1; round < rounds; ++round) {
        const Vec key = Lanes::broadcast(stream.keys[round]);
#pragma GCC unroll 8
        for (size_t i = 0; i < Count; ++i) x[i] = Lanes::round(x[i], key);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < Count; ++i, at += sizeof(Vec)) {
        Lanes::store(out + at, Lanes::last_round(x[i], Xor ? tail ^ Lanes::load(in + at) : tail));
    }
}

/// Writes `size` bytes of the stream from block `first` on. With `Xor` they are added to `in`,
/// which may be `out`; without, `in` is not read.
template <class Lanes, bool Xor>
[[gnu::always_inline]] inline void ctr(const Stream stream, uint64_t first, const uint8_t *in,
                                       uint8_t *out, size_t size) {
    size_t at = 0;
    const auto take = [&]<class Width, size_t Count>() __attribute__((always_inline)) {
        constexpr size_t bytes = 16 * Width::blocks * Count;
        if (size - at < bytes) return false;
        ctr_vectors<Width, Count, Xor>(stream, first + at / 16, in, out, at);
        at += bytes;
        return true;
    };
    // Eight vectors fill two pipelines of four stages. The CPU overlaps the shorter runs.
    while (take.template operator()<Lanes, 8>()) {
    }
    if (at == size) return;
    take.template operator()<Lanes, 4>();
    take.template operator()<Lanes, 2>();
    take.template operator()<Lanes, 1>();
    if constexpr (Lanes::blocks > 2) take.template operator()<Lanes1, 2>();
    if constexpr (Lanes::blocks > 1) take.template operator()<Lanes1, 1>();
    if (at == size) return;
    uint8_t last[16];
    ctr_vectors<Lanes1, 1, false>(stream, first + at / 16, nullptr, last, 0);
    for (size_t i = 0; at < size; ++i, ++at) out[at] = Xor ? in[at] ^ last[i] : last[i];
}

} // namespace
} // namespace msb::aes
