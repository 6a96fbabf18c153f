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
        sum += product;
        // Regrouping these sums would need more registers than there are.
        __asm__("" : "+x"(sum));
        return sum;
    }
};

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
    using Vec = Numbers::Vec;
    constexpr size_t half = bitcoin_words / 2, digits = 56;
    Vec words[2 * half], x[digits], y[digits], columns[2 * digits];
    Vec scratch[Numbers::scratch_size(digits)];
    for (size_t w = 0; w < half; ++w) {
        words[w] = Vec{a[w], a[half + w], a[w], a[half + w]};
        words[half + w] = Vec{b[w], b[w], b[half + w], b[half + w]};
    }
    Numbers::from_words(x, digits, reinterpret_cast<uint64_t *>(words), half, 4);
    Numbers::from_words(y, digits, reinterpret_cast<uint64_t *>(words + half), half, 4);
    Numbers::multiply(columns, x, y, digits, scratch);
    Numbers::to_words<2 * half>(words, columns);

    uint64_t middle[2][2 * half];
    for (size_t w = 0; w < 2 * half; ++w) {
        out[w] = words[w][0];
        middle[0][w] = words[w][1];
        middle[1][w] = words[w][2];
        out[2 * half + w] = words[w][3];
    }
    const uint64_t carry = mpn_add_n(out + half, out + half, middle[0], 2 * half) +
                           mpn_add_n(out + half, out + half, middle[1], 2 * half);
    uint64_t *top = out + 3 * half;
    mpn_add_1(top, top, half, carry);
}

} // namespace msb::muhash
