// An AES round and a carry-less product in plain C++. Both index tables by their operands.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace msb::fasthash {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Times x in AES's field.
constexpr uint8_t twice(uint8_t a) { return static_cast<uint8_t>(a << 1 ^ (a >> 7) * 0x1b); }

/// x + 1 generates the field's units, so the inverse of its power i is its power 255 - i.
constexpr std::array<uint8_t, 256> sbox = [] {
    std::array<uint8_t, 256> powers{1}, box{0x63};
    for (size_t i = 1; i < 256; ++i) powers[i] = powers[i - 1] ^ twice(powers[i - 1]);
    for (size_t i = 0; i < 255; ++i) {
        box[powers[i]] = 0x63;
        for (int by = 0; by < 5; ++by) box[powers[i]] ^= std::rotl(powers[255 - i], by);
    }
    return box;
}();

/// What a byte in each row adds to its column after SubBytes and MixColumns.
constexpr auto mixed = [] {
    std::array<std::array<uint32_t, 256>, 4> table{};
    for (size_t i = 0; i < 256; ++i) {
        const uint32_t column = sbox[i] * 0x01010100U ^ twice(sbox[i]) * 0x01000001U;
        for (int row = 0; row < 4; ++row) table[row][i] = std::rotl(column, 8 * row);
    }
    return table;
}();

struct SoftwareBlock {
    struct Vec {
        uint64_t low, high;
        Vec operator^(const Vec &other) const { return {low ^ other.low, high ^ other.high}; }
    };

    static Vec load(const uint8_t *in) {
        Vec x;
        std::memcpy(&x, in, sizeof x);
        return x;
    }
    static void store(uint8_t *out, Vec x) { std::memcpy(out, &x, sizeof x); }
    static Vec up(Vec x) { return {0, x.low}; }
    static Vec down(Vec x) { return {x.high, 0}; }

    [[gnu::noinline]] static Vec round(Vec x, Vec key) {
        return key ^ columns(x, [](size_t row, uint8_t byte) { return mixed[row][byte]; });
    }
    static Vec last_round(Vec x, Vec key) {
        return key ^
               columns(x, [](size_t row, uint8_t byte) { return uint32_t{sbox[byte]} << 8 * row; });
    }
    template <int I, int J> static Vec product(Vec x, Vec y) {
        return carryless(I == 0 ? x.low : x.high, J == 0 ? y.low : y.high);
    }

  private:
    /// ShiftRows, and then each column is the sum of `share` over its bytes.
    template <class Share> static Vec columns(Vec x, Share share) {
        const uint64_t in[4] = {x.low, x.low >> 32, x.high, x.high >> 32};
        const auto column = [&](size_t c) -> uint64_t {
            return share(0, in[c]) ^ share(1, in[(c + 1) % 4] >> 8) ^
                   share(2, in[(c + 2) % 4] >> 16) ^ share(3, in[(c + 3) % 4] >> 24);
        };
        return {column(0) | column(1) << 32, column(2) | column(3) << 32};
    }

    [[gnu::noinline]] static Vec carryless(uint64_t a, uint64_t b) {
        __uint128_t multiples[16] = {}, sum = 0;
        for (size_t i = 1; i < 16; ++i) multiples[i] = multiples[i / 2] << 1 ^ (i % 2 != 0 ? a : 0);
        for (int shift = 60; shift >= 0; shift -= 4) sum = sum << 4 ^ multiples[b >> shift & 15];
        return {static_cast<uint64_t>(sum), static_cast<uint64_t>(sum >> 64)};
    }
};

} // namespace
} // namespace msb::fasthash
