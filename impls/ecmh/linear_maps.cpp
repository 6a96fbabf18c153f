#include "ecmh/linear_maps.hpp"

#include <algorithm>
#include <bit>

namespace msb::ecmh {
namespace {

using Words = sdk::Host::Array<uint64_t>;

/// Inputs have no bits beyond the last column.
Limbs column(const Columns &columns, size_t i) { return i < columns.size() ? columns[i] : Limbs{}; }

uint64_t bit_of(const Limbs &limbs, size_t i) { return limbs.w[i / 64] >> i % 64 & 1; }
uint8_t byte_of(const Limbs &limbs, size_t i) { return limbs.w[i / 8] >> 8 * (i % 8); }

Words blocks(sdk::Host host, size_t words, const Columns &columns, size_t bits) {
    const size_t width = words + words % 2;
    const size_t rows = size_t{1} << bits;
    const size_t count = (columns.size() + bits - 1) / bits;
    Words memory = host.array<uint64_t>(count * rows * width);
    for (size_t block = 0; block < count; ++block) {
        uint64_t *table = memory.get() + block * rows * width;
        std::fill_n(table, width, 0);
        for (size_t row = 1; row < rows; ++row) {
            const Limbs lowest = column(columns, block * bits + std::countr_zero(row));
            const uint64_t *others = table + (row & (row - 1)) * width;
            for (size_t i = 0; i < width; ++i) {
                table[row * width + i] = i < words ? others[i] ^ lowest.w[i] : 0;
            }
        }
    }
    return memory;
}

Words nibbles(sdk::Host host, size_t words, const Columns &columns) {
    const size_t count = (columns.size() + 3) / 4;
    Words memory = host.array<uint64_t>(words * count * 8 * 2);
    for (size_t nibble = 0; nibble < count; ++nibble) {
        Limbs bits[4];
        for (size_t i = 0; i < 4; ++i) bits[i] = column(columns, 4 * nibble + i);
        for (size_t byte = 0; byte < 8 * words; ++byte) {
            uint8_t *table = reinterpret_cast<uint8_t *>(memory.get()) +
                             16 * ((byte / 8 * count + nibble) * 8 + byte % 8);
            table[0] = 0;
            for (unsigned row = 1; row < 16; ++row) {
                table[row] = table[row & (row - 1)] ^ byte_of(bits[std::countr_zero(row)], byte);
            }
        }
    }
    return memory;
}

Words matrices(sdk::Host host, size_t words, const Columns &columns) {
    const size_t input_bytes = (columns.size() + 15) / 16 * 2; // The kernel takes them in pairs
    Words memory = host.array<uint64_t>(input_bytes * 8 * words);
    std::fill_n(memory.get(), input_bytes * 8 * words, 0);
    for (size_t in = 0; in < columns.size(); ++in) {
        for (size_t out = 0; out < 64 * words; ++out) {
            const uint64_t bit = bit_of(columns[in], out);
            memory[in / 8 * 8 * words + out / 8] |= bit << (8 * (7 - out % 8) + in % 8);
        }
    }
    return memory;
}

Words rows(sdk::Host host, size_t words, const Columns &columns) {
    const size_t count = 64 * words;
    const size_t input_bytes = (columns.size() + 31) / 32 * 4;
    Words memory = host.array<uint64_t>(input_bytes * count / 8);
    auto *bytes = reinterpret_cast<uint8_t *>(memory.get());
    std::fill_n(bytes, input_bytes * count, 0);
    for (size_t in = 0; in < columns.size(); ++in) {
        for (size_t out = 0; out < count; ++out) {
            const size_t turn = (in / 8 - out) % 4;
            bytes[(in / 32 * 4 + turn) * count + out] |= bit_of(columns[in], out) << in % 8;
        }
    }
    return memory;
}

Words lay_out(sdk::Host host, size_t words, const Columns &columns, Layout layout, int block_bits) {
    if (layout == Layout::blocks) return blocks(host, words, columns, block_bits);
    if (layout == Layout::nibbles) return nibbles(host, words, columns);
    return layout == Layout::matrices ? matrices(host, words, columns) : rows(host, words, columns);
}

} // namespace

StoredMap::StoredMap(sdk::Host host, const FieldSpec &field, const Columns &columns, Layout layout,
                     int block_bits)
    : words_(lay_out(host, field.base_words, columns, layout, block_bits)),
      block_bits_(block_bits) {}

} // namespace msb::ecmh
