// The two small values that pass between a hash and a stream, both in registers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::hashstream {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

/// Sixteen bytes as they lie in memory. On x86-64 this is __m128i.
using Block = long long __attribute__((vector_size(16)));
constexpr size_t block_bytes = sizeof(Block);

struct Nonce {
    uint64_t prefix;  ///< All but the last 8 bytes, as they lie in memory
    uint64_t counter; ///< The last 8 bytes, read big-endian. It wraps without a carry.
};

} // namespace msb::hashstream
