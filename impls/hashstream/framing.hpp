// What Hashstream and its baselines share: keys, nonces, and the layout ciphertext || tag || nonce.
#pragma once

#include "common/call.hpp"
#include "hashstream/values.hpp"

#include <openssl/crypto.h>

#include <array>

namespace msb::hashstream {

using sdk::ByteView;

constexpr size_t tag_bytes = block_bytes;

inline Block load_block(const uint8_t *in) {
    Block block;
    std::memcpy(&block, in, sizeof block);
    return block;
}
inline void store_block(uint8_t *out, Block block) { std::memcpy(out, &block, sizeof block); }

template <size_t Bytes> Nonce load_nonce(const uint8_t *in) {
    Nonce nonce{};
    std::memcpy(&nonce.prefix, in, Bytes - 8);
    std::memcpy(&nonce.counter, in + Bytes - 8, 8);
    return {nonce.prefix, __builtin_bswap64(nonce.counter)};
}
template <size_t Bytes> void store_nonce(uint8_t *out, Nonce nonce) {
    const uint64_t counter = __builtin_bswap64(nonce.counter);
    std::memcpy(out, &nonce.prefix, Bytes - 8);
    std::memcpy(out + Bytes - 8, &counter, 8);
}

/// The nonce, which then steps on.
inline Nonce take(Nonce &next) { return {next.prefix, next.counter++}; }

/// Null if the parameter is not given.
inline const uint8_t *sized_param(const sdk::Params &params, const std::string &name, size_t size) {
    const std::optional<ByteView> given = params.bytes(name);
    if (!given) return nullptr;
    if (given->size() != size) {
        throw sdk::BadInput(name + " must have " + std::to_string(size) + " bytes, not " +
                            std::to_string(given->size()));
    }
    return given->data();
}

/// The default is the paper's for Hashstream/PC: the first 16 bytes of pi's fraction, then zeros.
inline const uint8_t *key_of(const sdk::Params &params, size_t size) {
    static constexpr std::array<uint8_t, 48> fallback = {0x24, 0x3f, 0x6a, 0x88, 0x85, 0xa3,
                                                         0x08, 0xd3, 0x13, 0x19, 0x8a, 0x2e,
                                                         0x03, 0x70, 0x73, 0x44};
    const uint8_t *given = sized_param(params, "key", size);
    return given != nullptr ? given : fallback.data();
}

template <size_t Bytes> Nonce first_nonce(const sdk::Params &params) {
    const uint8_t *given = sized_param(params, "nonce", Bytes);
    return given != nullptr ? load_nonce<Bytes>(given) : Nonce{0, 1};
}

/// Checks that each output has room for its item and `extra` bytes. A call that fails later would
/// have used up nonces.
inline void reserve_outputs(const sdk::Call &call, size_t extra) {
    // GCM's limit, and a quarter of where ChaCha20's block counter would wrap.
    constexpr size_t longest = (size_t{1} << 36) - 32;
    for (size_t i = 0; i < call.count(); ++i) {
        if (call.item(i).size() > longest) throw sdk::BadInput("a message must be under 64 GiB");
        (void)call.output(i, call.item(i).size() + extra);
    }
}

/// Outputs the message of each item. `open(ciphertext, tag, nonce, out)` decrypts, and says whether
/// the tag is right. If it is not, what was decrypted is erased and the call is refused.
template <size_t NonceBytes, class Open> void open_each(const sdk::Call &call, const Open &open) {
    constexpr size_t trailer = tag_bytes + NonceBytes;
    for (size_t i = 0; i < call.count(); ++i) {
        const ByteView item = call.item(i);
        if (item.size() < trailer) {
            throw sdk::BadInput("a ciphertext has at least " + std::to_string(trailer) +
                                " bytes, not " + std::to_string(item.size()));
        }
        const size_t size = item.size() - trailer;
        uint8_t *out = call.output(i, size).data();
        if (!open(item.first(size), &item[size], &item[size + tag_bytes], out)) {
            if (size != 0) OPENSSL_cleanse(out, size);
            (void)call.output(i, 0);
            throw sdk::BadInput("the ciphertext is not authentic");
        }
    }
}

} // namespace msb::hashstream
