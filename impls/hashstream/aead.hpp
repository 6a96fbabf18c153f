// The baselines: OpenSSL's authenticated ciphers, with a new nonce for each message.
#pragma once

#include "hashstream/framing.hpp"
#include "hashstream/provider.hpp"

namespace msb::hashstream {

class Aead {
  public:
    static constexpr size_t nonce_bytes = 12;

    Aead(sdk::Host, const sdk::Params &params, const char *name, size_t key_bytes);

    void encrypt(const sdk::Call &call);
    void decrypt(const sdk::Call &call);

  private:
    Cipher sealer_, opener_;
    Nonce next_;
};

} // namespace msb::hashstream
