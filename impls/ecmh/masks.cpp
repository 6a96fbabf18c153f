#include "ecmh/masks.hpp"

#include <cstring>

namespace msb::ecmh {

void (*declassify_hook)(void *, size_t) = nullptr;

namespace {

using Row = uint32_t __attribute__((vector_size(16)));

inline void mix(Row &sum, const Row &term, Row &target, int rotation) {
    sum += term;
    target ^= sum;
    target = target << rotation | target >> (32 - rotation);
}

inline void quarter_round(Row &a, Row &b, Row &c, Row &d) {
    mix(a, b, d, 16);
    mix(c, d, b, 12);
    mix(a, b, d, 8);
    mix(c, d, b, 7);
}

} // namespace

Masks::Masks(const uint8_t *seed) { std::memcpy(key_, seed, seed_bytes); }

void Masks::fill(uint64_t *out, size_t words) {
    for (size_t i = 0; i < words; ++i) {
        if (used_ == buffer_words) refill();
        out[i] = buffer_[used_++];
    }
}

void Masks::refill() {
    constexpr uint32_t constants[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    Row start[16] = {};
    for (int i = 0; i < 4; ++i) start[i] += constants[i];
    for (int i = 0; i < 8; ++i) start[4 + i] += key_[i];
    start[12] = Row{0, 1, 2, 3} + static_cast<uint32_t>(counter_);
    start[13] += static_cast<uint32_t>(counter_ >> 32);
    counter_ += 4;

    Row x[16];
    std::memcpy(x, start, sizeof x);
    for (int round = 0; round < 8; round += 2) {
        for (int i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
        for (int i = 0; i < 4; ++i) {
            quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
        }
    }
    for (int i = 0; i < 16; ++i) x[i] += start[i];
    std::memcpy(buffer_, x, sizeof buffer_);
    used_ = 0;
}

} // namespace msb::ecmh
