#include "hashstream/aead.hpp"

#include <openssl/core_names.h>

namespace msb::hashstream {

namespace {

/// EVP_CIPHER_CTX_ctrl would only translate its arguments into these.
std::array<OSSL_PARAM, 2> tag_params(uint8_t *tag) {
    return {{OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, tag, tag_bytes), OSSL_PARAM_END}};
}

/// Encrypts or decrypts a whole message, and returns the status of the last step.
int transform(Cipher &cipher, ByteView in, uint8_t *out) {
    uint8_t nowhere = 0; // To OpenSSL a null output has a meaning of its own.
    const size_t written = cipher.update(in, out);
    int rest = 0;
    return EVP_CipherFinal_ex(cipher.context(), in.empty() ? &nowhere : out + written, &rest);
}

} // namespace

Aead::Aead(sdk::Host, const sdk::Params &params, const char *name, size_t key_bytes)
    : sealer_(name, key_of(params, key_bytes), Cipher::encrypting),
      opener_(name, key_of(params, key_bytes), Cipher::decrypting),
      next_(first_nonce<nonce_bytes>(params)) {}

void Aead::encrypt(const sdk::Call &call) {
    constexpr size_t trailer = tag_bytes + nonce_bytes;
    reserve_outputs(call, trailer);
    for (size_t i = 0; i < call.count(); ++i) {
        const ByteView message = call.item(i);
        uint8_t *out = call.output(i, message.size() + trailer).data();
        uint8_t *tag = out + message.size(), *nonce = tag + tag_bytes;
        store_nonce<nonce_bytes>(nonce, take(next_));
        sealer_.restart(nullptr, nonce);
        expect_success(transform(sealer_, message, out), "EVP_CipherFinal_ex");
        expect_success(EVP_CIPHER_CTX_get_params(sealer_.context(), tag_params(tag).data()),
                       "EVP_CIPHER_CTX_get_params");
    }
}

void Aead::decrypt(const sdk::Call &call) {
    open_each<nonce_bytes>(
        call, [this](ByteView ciphertext, const uint8_t *tag, const uint8_t *nonce, uint8_t *out) {
            opener_.restart(nullptr, nonce);
            const auto params = tag_params(const_cast<uint8_t *>(tag));
            expect_success(EVP_CIPHER_CTX_set_params(opener_.context(), params.data()),
                           "EVP_CIPHER_CTX_set_params");
            return transform(opener_, ciphertext, out) == 1;
        });
}

} // namespace msb::hashstream
