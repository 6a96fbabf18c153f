#include "hashstream/aead.hpp"

namespace msb::hashstream {

namespace {

/// Encrypts or decrypts a whole message. False if a tag was set and is wrong.
bool transform(Cipher &cipher, ByteView in, uint8_t *out) {
    const size_t written = cipher.update(in, out);
    return cipher.finish({out + written, in.size() - written});
}

} // namespace

Aead::Aead(sdk::Host, const sdk::Params &params, const char *name, size_t key_bytes)
    : sealer_(name, {key_of(params, key_bytes), key_bytes}, Cipher::encrypting),
      opener_(name, {key_of(params, key_bytes), key_bytes}, Cipher::decrypting),
      next_(first_nonce<nonce_bytes>(params)) {}

void Aead::encrypt(const sdk::Call &call) {
    constexpr size_t trailer = tag_bytes + nonce_bytes;
    reserve_outputs(call, trailer);
    for (size_t i = 0; i < call.count(); ++i) {
        const ByteView message = call.item(i);
        uint8_t *out = call.output(i, message.size() + trailer).data();
        uint8_t *tag = out + message.size(), *nonce = tag + tag_bytes;
        store_nonce<nonce_bytes>(nonce, take(next_));
        sealer_.restart({}, {nonce, nonce_bytes});
        expect_success(transform(sealer_, message, out), "finish a cipher");
        sealer_.get_tag({tag, tag_bytes});
    }
}

void Aead::decrypt(const sdk::Call &call) {
    open_each<nonce_bytes>(
        call, [this](ByteView ciphertext, const uint8_t *tag, const uint8_t *nonce, uint8_t *out) {
            opener_.restart({}, {nonce, nonce_bytes});
            opener_.set_tag({tag, tag_bytes});
            return transform(opener_, ciphertext, out);
        });
}

} // namespace msb::hashstream
