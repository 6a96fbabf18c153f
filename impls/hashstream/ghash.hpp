// GHASH on vectors of one or two blocks. It is in an unnamed namespace, so that it cannot be linked
// into a path for another CPU.
//
// With its bytes reversed, a block is an element of POLYVAL's field, whose product carries a factor
// x^-128 (RFC 8452, appendix A). Multiplying the key by x once makes that product GHASH's.
#pragma once

#include "common/aes.hpp"
#include "hashstream/kernels.hpp"
#include "hashstream/partial_block.hpp"

namespace msb::hashstream {
namespace {

using aes::Lanes1;

template <int Halves> __m128i clmul(__m128i a, __m128i b) {
    return _mm_clmulepi64_si128(a, b, Halves);
}
inline __m128i swapped(__m128i x) { return _mm_shuffle_epi32(x, 0x4e); }
inline __m128i sum_of_blocks(__m128i x) { return x; }

#ifdef __VPCLMULQDQ__
template <int Halves> __m256i clmul(__m256i a, __m256i b) {
    return _mm256_clmulepi64_epi128(a, b, Halves);
}
inline __m256i swapped(__m256i x) { return _mm256_shuffle_epi32(x, 0x4e); }
inline __m128i sum_of_blocks(__m256i x) {
    return _mm256_castsi256_si128(x) ^ _mm256_extracti128_si256(x, 1);
}
#endif

/// The modulus x^128 + x^127 + x^126 + x^121 + 1, without its first term.
constexpr __m128i modulus{1, static_cast<long long>(0xc200000000000000)};

/// A sum of unreduced products, in Karatsuba's three parts.
template <class Lanes> struct Products {
    using Vec = typename Lanes::Vec;
    Vec low{}, middle{}, high{};

    /// Adds x times the powers from keys.power[index] on.
    void add(Vec x, const GaKeys &keys, size_t index) {
        const Vec power = Lanes::load((const uint8_t *)&keys.power[index]);
        low ^= clmul<0x00>(x, power);
        high ^= clmul<0x11>(x, power);
        middle ^= clmul<0x00>(x ^ swapped(x), Lanes::load((const uint8_t *)&keys.folded[index]));
    }

    [[nodiscard]] Products<Lanes1> narrowed() const {
        return {sum_of_blocks(low), sum_of_blocks(middle), sum_of_blocks(high)};
    }
};

/// Montgomery's reduction, 64 bits at a time.
inline __m128i reduce(const Products<Lanes1> &sum) {
    const auto step = [](__m128i x) { return swapped(x) ^ clmul<0x10>(x, modulus); };
    return step(step(sum.low) ^ sum.middle ^ sum.low ^ sum.high) ^ sum.high;
}

inline void set_hash_key(const uint8_t *key, GaKeys &keys) {
    const __m128i h = aes::reversed<Lanes1>(Lanes1::load(key));
    const __m128i overflow = _mm_srai_epi32(_mm_shuffle_epi32(h, 0xff), 31);
    __m128i power =
        _mm_slli_epi64(h, 1) ^ _mm_slli_si128(_mm_srli_epi64(h, 63), 8) ^ (overflow & modulus);
    for (size_t i = GaKeys::powers; i-- > 0;) {
        keys.power[i] = power;
        keys.folded[i] = power ^ swapped(power);
        Products<Lanes1> next;
        next.add(power, keys, GaKeys::powers - 1);
        power = reduce(next);
    }
}

/// The products of `vectors` vectors, at least one, with `carried` added to the first block.
template <class Lanes>
[[gnu::always_inline]] inline Products<Lanes1>
absorb(const GaKeys &keys, size_t index, __m128i carried, const uint8_t *in, size_t vectors) {
    using Vec = typename Lanes::Vec;
    Products<Lanes> sum;
#pragma GCC unroll 2
    for (size_t i = 1; i < vectors; ++i) {
        sum.add(aes::reversed<Lanes>(Lanes::load(in + i * sizeof(Vec))), keys,
                index + i * Lanes::blocks);
    }
    // Last, because only this product waits for the run before.
    sum.add(aes::reversed<Lanes>(Lanes::load(in)) ^ Vec{carried[0], carried[1]}, keys, index);
    return sum.narrowed();
}

/// Of the message, padded with zeros, and then be64(its bits) || be64(0).
template <class Lanes> Block ghash(const GaKeys &keys, const uint8_t *in, size_t size) {
    constexpr size_t vector_bytes = Lanes::blocks * block_bytes;
    constexpr size_t run_bytes = GaKeys::run_blocks * block_bytes;
    const __m128i lengths{0, static_cast<long long>(8 * size)};
    __m128i carried{};
    for (; size > run_bytes; size -= run_bytes, in += run_bytes) {
        carried = reduce(absorb<Lanes>(keys, GaKeys::powers - GaKeys::run_blocks, carried, in,
                                       run_bytes / vector_bytes));
    }

    size_t index = GaKeys::powers - 1 - (size + block_bytes - 1) / block_bytes;
    Products<Lanes1> sum;
    if (const size_t vectors = size / vector_bytes; vectors != 0) {
        sum = absorb<Lanes>(keys, index, carried, in, vectors);
        carried = __m128i{};
        index += vectors * Lanes::blocks;
        in += vectors * vector_bytes;
        size %= vector_bytes;
    }
    const auto add = [&](__m128i block) {
        sum.add(aes::reversed<Lanes1>(block) ^ carried, keys, index++);
        carried = __m128i{};
    };
    for (; size >= block_bytes; size -= block_bytes, in += block_bytes) add(Lanes1::load(in));
    if (size != 0) {
        const Wide last = load_partial(in, size);
        add(__m128i{static_cast<long long>(last), static_cast<long long>(last >> 64)});
    }
    sum.add(lengths, keys, index);
    return aes::reversed<Lanes1>(reduce(sum));
}

} // namespace
} // namespace msb::hashstream
