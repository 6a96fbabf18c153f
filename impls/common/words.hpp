// 32 bytes as a little-endian number.
#pragma once

#include <bit>
#include <cstdint>

namespace msb {

static_assert(std::endian::native == std::endian::little, "words are copied to and from bytes");

/// A compressed point, a scalar, or a field element with its spare bits.
struct Words {
    uint64_t w[4];
};

inline constexpr uint64_t top_bit = uint64_t{1} << 63;

} // namespace msb
