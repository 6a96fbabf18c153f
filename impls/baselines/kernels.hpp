// The baselines' code that is built for one instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::baselines {

constexpr size_t folded_bytes = 16;

/// Byte i of `out` is the XOR of the bytes whose position is i modulo folded_bytes.
void fold_portable(const uint8_t *data, size_t size, uint8_t *out);
void fold_avx2(const uint8_t *data, size_t size, uint8_t *out);
void fold_avx512(const uint8_t *data, size_t size, uint8_t *out);

/// AES-128 in counter mode from block 0.
void ctr_vaes(const uint8_t *key, const uint8_t *in, uint8_t *out, size_t size);

} // namespace msb::baselines
