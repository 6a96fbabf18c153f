// Hashes and ciphers from libraries, each as a plain function.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::baselines {

constexpr size_t blake2b_bytes = 64, sha256_bytes = 32;

using Hash = void (*)(const uint8_t *data, size_t size, uint8_t *out);
/// AES-128 in counter mode from block 0.
using Cipher = void (*)(const uint8_t *key, const uint8_t *in, uint8_t *out, size_t size);

void blake2b_libb2(const uint8_t *data, size_t size, uint8_t *out);
void blake2b_libsodium(const uint8_t *data, size_t size, uint8_t *out);
void blake2b_openssl(const uint8_t *data, size_t size, uint8_t *out);

/// With the SHA extensions if the CPU has them.
void sha256_openssl(const uint8_t *data, size_t size, uint8_t *out);
void sha256_libsodium(const uint8_t *data, size_t size, uint8_t *out);
/// Only if MSB_PRIVATE_SHA256 is defined.
void sha256_openssl_no_sha_ni(const uint8_t *data, size_t size, uint8_t *out);

void ctr_openssl(const uint8_t *key, const uint8_t *in, uint8_t *out, size_t size);

} // namespace msb::baselines
