// One of OpenSSL's ciphers, fetched once, with a context that serves every message.
#pragma once

#include "common/call.hpp"

#include <openssl/evp.h>

namespace msb::hashstream {

/// Throws unless OpenSSL returned 1.
void expect_success(int status, const char *what);

class Cipher {
  public:
    enum Direction { decrypting, encrypting };

    /// `key` may be null until `restart`.
    Cipher(const char *name, const uint8_t *key, Direction direction = encrypting);

    /// A null argument keeps its value, and a kept key is not expanded again.
    void restart(const uint8_t *key, const uint8_t *iv);
    /// Returns the bytes written. A mode may keep a partial block back.
    size_t update(sdk::ByteView in, uint8_t *out);
    [[nodiscard]] EVP_CIPHER_CTX *context() { return context_.get(); }

  private:
    std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_;
};

} // namespace msb::hashstream
