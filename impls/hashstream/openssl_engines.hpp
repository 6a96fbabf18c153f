// Both Hashstreams from OpenSSL's primitives, through its public interfaces.
#pragma once

#include "hashstream/framing.hpp"
#include "hashstream/nonce_key.hpp"
#include "hashstream/provider.hpp"

#include <openssl/modes.h>

namespace msb::hashstream {

class OpensslPc {
  public:
    static constexpr size_t key_bytes = 48, nonce_bytes = 12;

    OpensslPc(const uint8_t *key, const sdk::Params &);

    Block hash(ByteView in);
    void stream(Block hash, Nonce nonce, ByteView in, uint8_t *out);

  private:
    Block hash_key_[2]; ///< Poly1305's r, and an s of zero
    Block stream_key_[2];
    Poly1305 poly1305_;
    Cipher chacha_;
};

class OpensslGa {
  public:
    static constexpr size_t key_bytes = 32, nonce_bytes = 16;

    OpensslGa(const uint8_t *key, const sdk::Params &);
    OpensslGa(const OpensslGa &) = delete; // gcm_ points to hash_key_.
    OpensslGa &operator=(const OpensslGa &) = delete;

    Block hash(ByteView in);
    void stream(Block hash, Nonce nonce, ByteView in, uint8_t *out);
    void forget_nonce_key() { cache_.forget(); }

  private:
    Block hash_key_;
    Owned<GCM128_CONTEXT> gcm_;
    Cipher deriver_, aes_;
    NonceKeyCache cache_;
};

} // namespace msb::hashstream
