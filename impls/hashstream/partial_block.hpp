// The last bytes of a message, read into registers without touching a byte beyond them. It is in an
// unnamed namespace, so that it cannot be linked into a path for another CPU.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::hashstream {
namespace {

using Wide = unsigned __int128;

template <class Word> Word load_word(const uint8_t *in) {
    Word word;
    __builtin_memcpy(&word, in, sizeof word);
    return word;
}

/// The little-endian value of 1 to 15 bytes, from loads that overlap.
inline Wide load_partial(const uint8_t *in, size_t size) {
    if (size >= 8) {
        return load_word<uint64_t>(in) | Wide{load_word<uint64_t>(in + size - 8)} << 8 * (size - 8);
    }
    if (size >= 4) {
        return load_word<uint32_t>(in) | uint64_t{load_word<uint32_t>(in + size - 4)}
                                             << 8 * (size - 4);
    }
    return in[0] | uint64_t{in[size / 2]} << 8 * (size / 2) |
           uint64_t{in[size - 1]} << 8 * (size - 1);
}

} // namespace
} // namespace msb::hashstream
