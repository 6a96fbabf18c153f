#include "muhash/kernels_sliced.hpp"

#include <gmp.h>

namespace msb::muhash {
namespace {

/// The 32 x 32-bit multiplier, for SlicedNumbers. A product and its reduction add two terms of
/// 2 `Bits` bits to a column for each digit, so longer numbers need narrower digits.
template <size_t Bits> struct Multiplier {
    using Vec [[gnu::vector_size(32)]] = uint64_t;
    static constexpr size_t digit_bits = Bits, spare_bits = 32 - Bits;
    static constexpr size_t max_digits = (size_t{1} << (63 - 2 * Bits)) - 1;
    static constexpr bool splits = false;

    static Vec add_low(Vec sum, Vec a, Vec b) {
        Vec product;
        // Given the intrinsic, clang masks operands again wherever it has hoisted them from a loop.
        __asm__("vpmuludq %2, %1, %0" : "=x"(product) : "x"(a), "x"(b));
        return add(sum, product);
    }

    static Vec times_stored(Vec a, const Vec &b) {
        Vec product;
        __asm__("vpmuludq %2, %1, %0" : "=x"(product) : "x"(a), "m"(b));
        return product;
    }

    static Vec add(Vec sum, Vec term) {
        sum += term;
        // Regrouping these sums would need more registers than there are.
        __asm__("" : "+x"(sum));
        return sum;
    }
};

using Vec = Multiplier<28>::Vec;

/// Word j of row i becomes word i of row j, for four rows of four. The new rows are `out_step`
/// apart.
void transpose(uint64_t *out, size_t out_step, const uint64_t *const (&rows)[4]) {
    Vec in[4];
    for (size_t i = 0; i < 4; ++i) __builtin_memcpy(&in[i], rows[i], sizeof(Vec));
    const Vec pairs[4] = {__builtin_shufflevector(in[0], in[1], 0, 4, 2, 6),
                          __builtin_shufflevector(in[0], in[1], 1, 5, 3, 7),
                          __builtin_shufflevector(in[2], in[3], 0, 4, 2, 6),
                          __builtin_shufflevector(in[2], in[3], 1, 5, 3, 7)};
    for (size_t i = 0; i < 2; ++i) {
        const Vec low = __builtin_shufflevector(pairs[i], pairs[i + 2], 0, 1, 4, 5);
        const Vec high = __builtin_shufflevector(pairs[i], pairs[i + 2], 2, 3, 6, 7);
        __builtin_memcpy(out + i * out_step, &low, sizeof low);
        __builtin_memcpy(out + (i + 2) * out_step, &high, sizeof high);
    }
}

template <size_t Bits, size_t Tile, size_t Tiles> constexpr LaneKernels size() {
    return lane_kernels<Multiplier<Bits>, Tile, Tiles>();
}

/// Any modulus up to the last works. These fit the schemes' closely, and halve several times.
constexpr LaneKernels sizes[] = {size<28, 6, 8>(),  size<28, 7, 8>(),  size<28, 6, 12>(),
                                 size<28, 5, 16>(), size<28, 5, 20>(), size<28, 7, 16>(),
                                 size<28, 6, 20>(), size<27, 5, 32>(), size<27, 6, 40>(),
                                 size<27, 5, 64>(), size<27, 5, 72>(), size<26, 7, 112>()};

} // namespace

LaneKernels avx2_lanes(size_t bits) {
    for (const LaneKernels &each : sizes) {
        if (fits(each, bits)) return each;
    }
    return {};
}

LaneKernels avx2_bitcoin_lanes(size_t) { return bitcoin_lane_kernels<Multiplier<28>, 7, 16>(); }

void avx2_bitcoin_product(uint64_t *out, const uint64_t *a, const uint64_t *b) {
    using Numbers = SlicedNumbers<Multiplier<28>, 7>;
    constexpr size_t n = bitcoin_words, half = n / 2, digits = 56;
    Vec sliced[n], x[digits], y[digits], columns[2 * digits],
        scratch[Numbers::scratch_size(digits)];
    auto *words = reinterpret_cast<uint64_t *>(sliced);

    // The halves a0, a1, b0 and b1 are cut into digits side by side, and then paired.
    for (size_t w = 0; w < half; w += 4) {
        transpose(words + 4 * w, 4, {a + w, a + half + w, b + w, b + half + w});
    }
    Numbers::from_words<digits, half, 4>(x, words);
    for (size_t i = 0; i < digits; ++i) y[i] = __builtin_shufflevector(x[i], x[i], 2, 3, 1, 0);
    Numbers::multiply<digits>(columns, x, y, scratch);
    Numbers::to_words<n>(sliced, columns);

    // In a row: a0 b0, a1 b1, b0 a1 and b1 a0.
    uint64_t products[4 * n];
    for (size_t w = 0; w < n; w += 4) {
        const uint64_t *rows = words + 4 * w;
        transpose(products + w, n, {rows, rows + 4, rows + 8, rows + 12});
    }
    uint64_t *middle = products + 2 * n;
    uint64_t carry = mpn_add_n(middle, middle, middle + n, n);
    carry += mpn_add_n(out + half, products + half, middle, n);
    __builtin_memcpy(out, products, 8 * half);
    mpn_add_1(out + n + half, products + n + half, half, carry);
}

} // namespace msb::muhash
