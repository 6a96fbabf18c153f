// Poly1305 as a dot product. Over a run of 512 bytes, each 32-bit word of the message is multiplied
// by a stored weight, 2^(32 j) r^k for word j of the k-th block from the end. The message is never
// cut into limbs, and carries wait for the end of the run. Short inputs and tails use Horner's
// rule.
#include "hashstream/kernels.hpp"
#include "hashstream/partial_block.hpp"

#include <immintrin.h>

namespace msb::hashstream {
namespace {

constexpr size_t limbs = Poly1305Key::limbs, pairs = Poly1305Key::pairs, pair_bytes = 32;
constexpr unsigned limb_bits = 26;
constexpr uint64_t limb_mask = (uint64_t{1} << limb_bits) - 1;
constexpr size_t least_vector_bytes = 96;

/// low + 2^128 top, modulo 2^130 - 5.
struct Residue {
    Wide low = 0;
    uint64_t top = 0;

    void add(Wide more, uint64_t more_top) {
        top += more_top + __builtin_add_overflow(low, more, &low);
    }

    /// Leaves `top` at most 4.
    void fold() {
        const uint64_t excess = top >> 2;
        top &= 3;
        add(5 * excess, 0);
    }

    /// `top` is at most 6. Clamping makes r[1] a multiple of 4, so 2^128 r[1] is 5 r[1] / 4, and
    /// keeps both words under 2^60, so that no sum overflows.
    void multiply(const uint64_t (&r)[2]) {
        const auto h0 = static_cast<uint64_t>(low), h1 = static_cast<uint64_t>(low >> 64);
        const uint64_t wrapped = r[1] + (r[1] >> 2);
        const Wide first = Wide{h0} * r[0] + Wide{h1} * wrapped;
        const Wide second = Wide{h0} * r[1] + Wide{h1} * r[0] + Wide{top * wrapped} + (first >> 64);
        low = second << 64 | static_cast<uint64_t>(first);
        top = top * r[0] + static_cast<uint64_t>(second >> 64);
        fold();
    }

    /// The last limb takes all that is left, which is under 1.25 * 2^26.
    [[nodiscard]] uint32_t limb(size_t i) const {
        const auto bits = static_cast<uint64_t>(low >> limb_bits * i);
        return i + 1 < limbs ? bits & limb_mask : bits | top << 24;
    }

    /// The low 128 bits of the least representative. The value is under twice the modulus.
    [[nodiscard]] Block tag() const {
        Residue shifted = *this;
        shifted.add(5, 0);
        uint64_t too_large = shifted.top >> 2;
        __asm__("" : "+r"(too_large)); // Lest the compiler make a branch of it
        const Wide result = low + Wide{5 * too_large};
        return Block{static_cast<long long>(result), static_cast<long long>(result >> 64)};
    }
};

using Vec = uint64_t __attribute__((vector_size(32)));

/// Of the low 32 bits of each lane.
Vec product(Vec a, Vec b) { return (Vec)_mm256_mul_epu32((__m256i)a, (__m256i)b); }

/// Four residues, one in each lane, whose sum is the hash so far.
struct Sums {
    Vec limb[limbs]{};

    /// From limbs under 1.5 * 2^63 to limbs under 2^27.
    [[gnu::always_inline]] void carry() {
#pragma GCC unroll 6
        for (size_t step = 0; step <= limbs; ++step) {
            const size_t i = step % limbs;
            const Vec excess = limb[i] >> limb_bits;
            limb[i] &= limb_mask;
            limb[(i + 1) % limbs] += i + 1 == limbs ? excess + (excess << 2) : excess;
        }
    }

    /// Multiplies by r to the number of blocks in a run, which is the weight of its first word. The
    /// limbs come out under 2^58.
    [[gnu::always_inline]] void advance(const Poly1305Key &key) {
        Vec result[limbs]{};
#pragma GCC unroll 5
        for (size_t j = 0; j < limbs; ++j) {
            const Vec factor = Vec{} + key.weights[0][0][j][0], wrapped = factor + (factor << 2);
#pragma GCC unroll 5
            for (size_t i = 0; i < limbs; ++i) {
                result[(i + j) % limbs] += product(limb[i], i + j < limbs ? factor : wrapped);
            }
        }
#pragma GCC unroll 5
        for (size_t i = 0; i < limbs; ++i) limb[i] = result[i];
    }

    /// Adds the pairs from p on. A lane gains at most 32 products, each under 1.25 * 2^58.
    [[gnu::always_inline]] void absorb(const Poly1305Key &key, size_t p, const uint8_t *in) {
#pragma GCC unroll 5
        for (size_t i = 0; i < limbs; ++i) limb[i] += Vec{key.padding[p][i]};
        for (; p < pairs; ++p, in += pair_bytes) {
            const auto even = (Vec)_mm256_loadu_si256((const __m256i *)in), odd = even >> 32;
            const auto weight = [&](size_t half, size_t i) {
                return (Vec)_mm256_load_si256((const __m256i *)key.weights[p][half][i]);
            };
#pragma GCC unroll 5
            for (size_t i = 0; i < limbs; ++i) {
                limb[i] += product(even, weight(0, i)) + product(odd, weight(1, i));
            }
        }
    }

    [[nodiscard, gnu::always_inline]] Residue total() const {
        const auto sum = [this](size_t i) {
            const auto half = __builtin_shufflevector(limb[i], limb[i], 0, 1) +
                              __builtin_shufflevector(limb[i], limb[i], 2, 3);
            return half[0] + half[1];
        };
        const Wide lower = sum(0) + (sum(1) << limb_bits) + (Wide{sum(2)} << 2 * limb_bits);
        const Wide upper = (lower >> 64) + (sum(3) << 14) + (Wide{sum(4)} << 40);
        Residue result{upper << 64 | static_cast<uint64_t>(lower),
                       static_cast<uint64_t>(upper >> 64)};
        result.fold();
        return result;
    }
};

/// The first run is the short one, so that all others use the whole table.
Residue hash_pairs(const Poly1305Key &key, const uint8_t *in, size_t count) {
    const uint8_t *end = in + count * pair_bytes;
    Sums sums;
    for (size_t first = (pairs - count % pairs) % pairs;; first = 0) {
        sums.absorb(key, first, in);
        sums.carry();
        in += (pairs - first) * pair_bytes;
        if (in == end) return sums.total();
        sums.advance(key);
    }
}

} // namespace

void avx2_poly1305_key(const uint8_t *r, Poly1305Key &key) {
    key.r[0] = load_word<uint64_t>(r) & 0x0ffffffc0fffffff;
    key.r[1] = load_word<uint64_t>(r + 8) & 0x0ffffffc0ffffffc;
    Residue weights[4] = {{1}, {Wide{1} << 32}, {Wide{1} << 64}, {Wide{1} << 96}}, padding;
    for (size_t block = 2 * pairs; block-- > 0;) {
        for (size_t j = 0; j < 4; ++j) {
            weights[j].multiply(key.r);
            for (size_t i = 0; i < limbs; ++i) {
                key.weights[block / 2][j % 2][i][block % 2 * 2 + j / 2] = weights[j].limb(i);
            }
        }
        padding.add(0, 1);
        padding.multiply(key.r);
        for (size_t i = 0; i < limbs; ++i) key.padding[block / 2][i] = padding.limb(i);
    }
}

Block avx2_poly1305(const Poly1305Key &key, const uint8_t *in, size_t size) {
    Residue hash;
    size_t at = 0;
    if (size >= least_vector_bytes) {
        hash = hash_pairs(key, in, size / pair_bytes);
        at = size - size % pair_bytes;
    }
    for (; size - at >= block_bytes; at += block_bytes) {
        hash.add(load_word<Wide>(in + at), 1);
        hash.multiply(key.r);
    }
    if (at != size) {
        hash.add(load_partial(in + at, size - at) | Wide{1} << 8 * (size - at), 0);
        hash.multiply(key.r);
    }
    return hash.tag();
}

} // namespace msb::hashstream
