// OpenSSL's ciphers and Poly1305, fetched once, each with a context that serves every message.
//
// They are called through their provider's table of functions (provider-cipher(7),
// provider-mac(7)). EVP calls the same functions, but first looks lengths up by name, which in
// OpenSSL 3.0 costs more than a short message does.
#pragma once

#include "common/call.hpp"
#include "hashstream/values.hpp"

#include <openssl/core_dispatch.h>
#include <openssl/evp.h>

namespace msb::hashstream {

/// Throws unless OpenSSL returned 1.
void expect_success(int status, const char *what);

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

class Cipher {
  public:
    enum Direction { decrypting, encrypting };

    /// `key` may be empty until `restart`.
    Cipher(const char *name, sdk::ByteView key, Direction direction = encrypting);

    /// An empty argument keeps its value, and a kept key is not expanded again.
    void restart(sdk::ByteView key, sdk::ByteView iv);
    /// Returns the bytes written. A mode may keep a partial block back.
    size_t update(sdk::ByteView in, uint8_t *out);
    /// Writes what was kept back. False if a tag was set and is wrong.
    [[nodiscard]] bool finish(std::span<uint8_t> rest);
    void get_tag(std::span<uint8_t> tag);
    void set_tag(sdk::ByteView tag);

  private:
    Owned<EVP_CIPHER> algorithm_; ///< Keeps the provider loaded
    Owned<void> context_{nullptr, nullptr};
    OSSL_FUNC_cipher_encrypt_init_fn *init_;
    OSSL_FUNC_cipher_update_fn *update_;
    OSSL_FUNC_cipher_final_fn *final_;
    OSSL_FUNC_cipher_get_ctx_params_fn *get_params_;
    OSSL_FUNC_cipher_set_ctx_params_fn *set_params_;
};

class Poly1305 {
  public:
    Poly1305();

    Block tag(sdk::ByteView key, sdk::ByteView in);

  private:
    Owned<EVP_MAC> algorithm_;
    Owned<void> context_{nullptr, nullptr};
    OSSL_FUNC_mac_init_fn *init_;
    OSSL_FUNC_mac_update_fn *update_;
    OSSL_FUNC_mac_final_fn *final_;
};

} // namespace msb::hashstream
