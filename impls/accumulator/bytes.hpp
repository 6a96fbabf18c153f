// Byte strings and big-endian integers.
#pragma once

#include "common/call.hpp"

#include <vector>

namespace msb::accumulator {

using sdk::ByteView;
using Bytes = std::vector<uint8_t>;
using ByteSpan = std::span<uint8_t>;

inline ByteView bytes_of(std::string_view text) {
    return {reinterpret_cast<const uint8_t *>(text.data()), text.size()};
}

template <class Word> void store_big_endian(Word word, uint8_t *out) {
    for (size_t i = 0; i < sizeof(Word); ++i) {
        out[i] = static_cast<uint8_t>(word >> (8 * (sizeof(Word) - 1 - i)));
    }
}

template <class Word> Word load_big_endian(const uint8_t *in) {
    Word word = 0;
    for (size_t i = 0; i < sizeof(Word); ++i) word = word << 8 | in[i];
    return word;
}

} // namespace msb::accumulator
