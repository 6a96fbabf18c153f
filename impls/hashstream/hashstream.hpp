// Hashstream's operations, over an engine that has the hash and the stream cipher:
//
//   key_bytes, nonce_bytes
//   Engine(const uint8_t *key, const Params &, arguments of its own...)
//   Block hash(ByteView)
//   void stream(Block hash, Nonce, ByteView in, uint8_t *out)   out = in ^ the stream
//   void forget_nonce_key()                                     Hashstream/GA only
#pragma once

#include "hashstream/framing.hpp"

namespace msb::hashstream {

template <class Engine> class Hashstream {
    static constexpr size_t nonce_bytes = Engine::nonce_bytes, trailer = tag_bytes + nonce_bytes;

  public:
    template <class... Args>
    Hashstream(sdk::Host, const sdk::Params &params, const Args &...args)
        : engine_(key_of(params, Engine::key_bytes), params, args...),
          next_(first_nonce<nonce_bytes>(params)) {}

    void hash(const sdk::Call &call) {
        Block last = last_hash_;
        for (size_t i = 0; i < call.count(); ++i) {
            uint8_t *out = call.output(i, block_bytes).data();
            last = engine_.hash(call.item(i));
            store_block(out, last);
        }
        last_hash_ = last;
    }

    template <bool Rekey> void stream(const sdk::Call &call) {
        reserve_outputs(call, 0);
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView item = call.item(i);
            if constexpr (Rekey) engine_.forget_nonce_key();
            engine_.stream(last_hash_, take(next_), item, call.output(i, item.size()).data());
        }
    }

    void siv(const sdk::Call &call) {
        reserve_outputs(call, trailer);
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView message = call.item(i);
            uint8_t *out = call.output(i, message.size() + trailer).data();
            uint8_t *tag = out + message.size();
            const Nonce nonce = take(next_);
            make_tag(message, nonce, tag);
            last_hash_ = engine_.hash({tag, tag_bytes});
            engine_.stream(last_hash_, take(next_), message, out);
            store_nonce<nonce_bytes>(tag + tag_bytes, nonce);
        }
    }

    void siv_decrypt(const sdk::Call &call) {
        open_each<nonce_bytes>(call, [this](ByteView ciphertext, const uint8_t *tag,
                                            const uint8_t *sent_nonce, uint8_t *out) {
            Nonce next = load_nonce<nonce_bytes>(sent_nonce);
            const Nonce nonce = take(next);
            engine_.stream(engine_.hash({tag, tag_bytes}), next, ciphertext, out);
            uint8_t expected[tag_bytes];
            make_tag({out, ciphertext.size()}, nonce, expected);
            return CRYPTO_memcmp(expected, tag, tag_bytes) == 0;
        });
    }

  private:
    void make_tag(ByteView message, Nonce nonce, uint8_t *tag) {
        static constexpr uint8_t zeros[tag_bytes] = {};
        engine_.stream(engine_.hash(message), nonce, zeros, tag);
    }

    Engine engine_;
    Nonce next_;
    Block last_hash_{};
};

} // namespace msb::hashstream
