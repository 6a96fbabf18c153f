#include "muhash/ifma_kernels.hpp"

#include "common/ifma.hpp"

namespace msb::muhash {
namespace {

using namespace ifma;

template <size_t Vectors> void multiply(const IfmaModulus &m, uint64_t *a, const uint64_t *b) {
    packed::montgomery_multiply_vartime<Vectors>(
        reinterpret_cast<Vec *>(a), b, reinterpret_cast<const Vec *>(m.p), m.inverse, m.digits);
}

void start_lanes(const IfmaModulus &m, uint64_t *lanes, const uint64_t *words) {
    sliced::from_words(reinterpret_cast<Vec *>(lanes), m.digits, words, m.words, 8);
}

template <size_t Tile>
void multiply_lanes(const IfmaModulus &m, uint64_t *lanes, const uint64_t *words) {
    Vec *product = reinterpret_cast<Vec *>(lanes), *factor = product + m.digits;
    Vec *columns = factor + m.digits;
    sliced::from_words(factor, m.digits, words, m.words, 8);
    sliced::multiply<Tile>(columns, product, factor, m.digits);
    sliced::montgomery_reduce<Tile>(product, columns, m.p, m.inverse, m.digits);
}

template <size_t Tile, size_t Tiles> constexpr IfmaKernels kernels() {
    constexpr size_t digits = Tile * Tiles, vectors = (digits + 7) / 8;
    static_assert(digits <= max_digits);
    return {digits, 8 * vectors, multiply<vectors>, start_lanes, multiply_lanes<Tile>};
}

/// Any size up to the last works, and these fit the schemes' sizes closely.
constexpr IfmaKernels by_size[] = {
    kernels<5, 5>(),   kernels<10, 3>(),  kernels<9, 4>(), kernels<10, 4>(), kernels<9, 6>(),
    kernels<8, 7>(),   kernels<10, 6>(),  kernels<9, 7>(), kernels<10, 8>(), kernels<10, 12>(),
    kernels<10, 16>(), kernels<10, 18>(), kernels<9, 43>()};

} // namespace

IfmaKernels ifma_kernels(size_t bits) {
    for (const IfmaKernels &each : by_size) {
        if (each.digits * digit_bits >= bits + 2) return each;
    }
    return {};
}

} // namespace msb::muhash
