// ChaCha20 in two layouts. Eight blocks at a time have a word each in sixteen vectors. Fewer have
// a row of two blocks in each vector, so that a short message pays for at most one block too many.
#include "common/chacha.hpp"
#include "hashstream/kernels.hpp"

#include <immintrin.h>

namespace msb::hashstream {
namespace {

using Rounds = chacha::Rounds<8>;
using Vec = Rounds::Vec;

constexpr size_t pair_bytes = 128, eight_bytes = 4 * pair_bytes;

/// The rows of the state, each twice. The block counters are zero.
struct Rows {
    Vec row[4];
};

Vec twice(__m128i row) { return (Vec)_mm256_broadcastsi128_si256(row); }
Vec low_halves(Vec a, Vec b) { return __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11); }
Vec high_halves(Vec a, Vec b) { return __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15); }

template <int By> Vec turned(Vec x) {
    return (Vec)_mm256_shuffle_epi32((__m256i)x,
                                     _MM_SHUFFLE((By + 3) % 4, (By + 2) % 4, (By + 1) % 4, By));
}

void xor_whole(Vec pad, const uint8_t *in, uint8_t *out) {
    _mm256_storeu_si256((__m256i *)out, (__m256i)pad ^ _mm256_loadu_si256((const __m256i *)in));
}

/// For fewer bytes than a vector has.
void xor_part(Vec pad, const uint8_t *in, uint8_t *out, size_t size) {
    __m128i half = _mm256_castsi256_si128((__m256i)pad);
    size_t at = 0;
    if (size >= sizeof half) {
        _mm_storeu_si128((__m128i *)out, half ^ _mm_loadu_si128((const __m128i *)in));
        half = _mm256_extracti128_si256((__m256i)pad, 1);
        at = sizeof half;
    }
    uint64_t word = half[0];
    if (size - at >= sizeof word) {
        _mm_storeu_si64(out + at, half ^ _mm_loadu_si64(in + at));
        word = half[1];
        at += sizeof word;
    }
    for (; at < size; ++at, word >>= 8) out[at] = in[at] ^ static_cast<uint8_t>(word);
}

/// Up to `Pairs` pairs of blocks, from block `first` on.
template <size_t Pairs>
[[gnu::always_inline]] inline void by_rows(const Rows &start, uint32_t first, const uint8_t *in,
                                           uint8_t *out, size_t size) {
    const auto last_row = [&](uint32_t pair) {
        return start.row[3] + Vec{first, 0, 0, 0, first} + Vec{2 * pair, 0, 0, 0, 2 * pair + 1};
    };
    Vec a[Pairs], b[Pairs], c[Pairs], d[Pairs];
#pragma GCC unroll 4
    for (size_t p = 0; p < Pairs; ++p) {
        a[p] = start.row[0], b[p] = start.row[1], c[p] = start.row[2], d[p] = last_row(p);
    }
    // Row b is ready last and needed first, so the other three turn to meet it.
    for (size_t round = 0; round < chacha::double_rounds; ++round) {
#pragma GCC unroll 4
        for (size_t p = 0; p < Pairs; ++p) {
            Rounds::quarter_round(a[p], b[p], c[p], d[p]);
            a[p] = turned<3>(a[p]), c[p] = turned<1>(c[p]), d[p] = turned<2>(d[p]);
        }
#pragma GCC unroll 4
        for (size_t p = 0; p < Pairs; ++p) {
            Rounds::quarter_round(a[p], b[p], c[p], d[p]);
            a[p] = turned<1>(a[p]), c[p] = turned<3>(c[p]), d[p] = turned<2>(d[p]);
        }
    }
    Vec pad[4 * Pairs];
#pragma GCC unroll 4
    for (size_t p = 0; p < Pairs; ++p) {
        a[p] += start.row[0], b[p] += start.row[1], c[p] += start.row[2], d[p] += last_row(p);
        pad[4 * p] = low_halves(a[p], b[p]);
        pad[4 * p + 1] = low_halves(c[p], d[p]);
        pad[4 * p + 2] = high_halves(a[p], b[p]);
        pad[4 * p + 3] = high_halves(c[p], d[p]);
    }
    size_t at = 0;
    for (; size - at >= sizeof(Vec); at += sizeof(Vec)) {
        xor_whole(pad[at / sizeof(Vec)], in + at, out + at);
    }
    if (at != size) xor_part(pad[at / sizeof(Vec)], in + at, out + at, size - at);
}

/// Within each half of four vectors.
[[gnu::always_inline]] inline void transpose(Vec *x) {
    const __m256i low01 = _mm256_unpacklo_epi32((__m256i)x[0], (__m256i)x[1]);
    const __m256i high01 = _mm256_unpackhi_epi32((__m256i)x[0], (__m256i)x[1]);
    const __m256i low23 = _mm256_unpacklo_epi32((__m256i)x[2], (__m256i)x[3]);
    const __m256i high23 = _mm256_unpackhi_epi32((__m256i)x[2], (__m256i)x[3]);
    x[0] = (Vec)_mm256_unpacklo_epi64(low01, low23);
    x[1] = (Vec)_mm256_unpackhi_epi64(low01, low23);
    x[2] = (Vec)_mm256_unpacklo_epi64(high01, high23);
    x[3] = (Vec)_mm256_unpackhi_epi64(high01, high23);
}

/// The first `size` bytes of the stream, a multiple of eight blocks.
[[gnu::noinline]] void by_words(const Rows &rows, const uint8_t *in, uint8_t *out, size_t size) {
    Vec start[16], x[16];
#pragma GCC unroll 16
    for (size_t w = 0; w < 16; ++w) start[w] = Vec{} + rows.row[w / 4][w % 4];
    start[12] = Vec{0, 1, 2, 3, 4, 5, 6, 7};
    for (size_t at = 0; at < size; at += eight_bytes, start[12] += 8) {
        Rounds::block(x, start);
#pragma GCC unroll 2
        for (size_t w = 0; w < 16; w += 8) {
            transpose(x + w);
            transpose(x + w + 4);
#pragma GCC unroll 4
            for (size_t block = 0; block < 4; ++block) {
                const size_t low = at + 64 * block + 4 * w, high = low + eight_bytes / 2;
                xor_whole(low_halves(x[w + block], x[w + 4 + block]), in + low, out + low);
                xor_whole(high_halves(x[w + block], x[w + 4 + block]), in + high, out + high);
            }
        }
    }
}

} // namespace

void avx2_chacha20(Block key_low, Block key_high, Nonce nonce, const uint8_t *in, uint8_t *out,
                   size_t size) {
    const Block last_row{static_cast<long long>(nonce.prefix << 32),
                         static_cast<long long>(__builtin_bswap64(nonce.counter))};
    const Rows start{{twice(_mm_loadu_si128((const __m128i *)chacha::constants)), twice(key_low),
                      twice(key_high), twice(last_row)}};
    const size_t rest = size % eight_bytes, bulk = size - rest;
    if (bulk != 0) by_words(start, in, out, bulk);
    if (rest == 0) return;
    const auto first = static_cast<uint32_t>(bulk / 64);
    switch ((rest - 1) / pair_bytes) {
    case 0:
        return by_rows<1>(start, first, in + bulk, out + bulk, rest);
    case 1:
        return by_rows<2>(start, first, in + bulk, out + bulk, rest);
    case 2:
        return by_rows<3>(start, first, in + bulk, out + bulk, rest);
    default:
        return by_rows<4>(start, first, in + bulk, out + bulk, rest);
    }
}

} // namespace msb::hashstream
