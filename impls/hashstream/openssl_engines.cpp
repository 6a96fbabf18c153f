#include "hashstream/openssl_engines.hpp"

#include <algorithm>

namespace msb::hashstream {

namespace {

uint8_t *bytes_of(Block *blocks) { return reinterpret_cast<uint8_t *>(blocks); }

/// OpenSSL offers GHASH only inside GCM, but lets the caller supply GCM's cipher. This one maps
/// zero to the hash key and all else to zero, so that a tag is the bare GHASH.
void revealing_cipher(const uint8_t in[16], uint8_t out[16], const void *hash_key) {
    const bool zero =
        std::all_of(std::reverse_iterator(in + block_bytes), std::reverse_iterator(in),
                    [](uint8_t byte) { return byte == 0; });
    store_block(out, zero ? *static_cast<const Block *>(hash_key) : Block{});
}

} // namespace

OpensslPc::OpensslPc(const uint8_t *key, const sdk::Params &)
    : hash_key_{load_block(key), Block{}}, stream_key_{load_block(key + 16), load_block(key + 32)},
      chacha_("ChaCha20", {}) {}

Block OpensslPc::hash(ByteView in) {
    return poly1305_.tag({bytes_of(hash_key_), sizeof hash_key_}, in);
}

void OpensslPc::stream(Block hash, Nonce nonce, ByteView in, uint8_t *out) {
    Block key[2] = {stream_key_[0], stream_key_[1] ^ hash};
    uint8_t counter_and_nonce[4 + nonce_bytes] = {};
    store_nonce<nonce_bytes>(counter_and_nonce + 4, nonce);
    chacha_.restart({bytes_of(key), sizeof key}, counter_and_nonce);
    chacha_.update(in, out);
}

OpensslGa::OpensslGa(const uint8_t *key, const sdk::Params &)
    : hash_key_(load_block(key)),
      gcm_(CRYPTO_gcm128_new(&hash_key_, revealing_cipher), CRYPTO_gcm128_release),
      deriver_("AES-128-ECB", {key + block_bytes, block_bytes}), aes_("AES-128-ECB", {}) {
    if (!gcm_) throw std::bad_alloc();
}

Block OpensslGa::hash(ByteView in) {
    static constexpr uint8_t iv[12] = {};
    Block result{};
    CRYPTO_gcm128_setiv(gcm_.get(), iv, sizeof iv);
    expect_success(CRYPTO_gcm128_aad(gcm_.get(), in.data(), in.size()) == 0, "run GHASH");
    CRYPTO_gcm128_tag(gcm_.get(), bytes_of(&result), sizeof result);
    return result;
}

/// OpenSSL's counter mode cannot mask its counters, and its round keys are private. So the masked
/// counters are written out and encrypted in ECB mode.
void OpensslGa::stream(Block hash, Nonce nonce, ByteView in, uint8_t *out) {
    cache_.refresh(nonce, [this](Block seed) {
        deriver_.update({bytes_of(&seed), block_bytes}, bytes_of(&seed));
        aes_.restart({bytes_of(&seed), block_bytes}, {});
    });
    // A piece starts at a multiple of 256 blocks, so that within it only the last byte counts.
    constexpr size_t piece_blocks = 256, piece_bytes = piece_blocks * block_bytes;
    alignas(64) Block pad[piece_blocks];
    for (size_t at = 0; at < in.size(); at += piece_bytes) {
        const size_t size = std::min(in.size() - at, piece_bytes);
        const size_t blocks = (size + block_bytes - 1) / block_bytes, whole = size / block_bytes;
        using Words = uint64_t __attribute__((vector_size(block_bytes)));
        const Block mask =
            counter_mask(hash, nonce) ^ (Block)Words{0, __builtin_bswap64(at / block_bytes)};
        Words last_byte{};
#pragma GCC unroll 4
        for (size_t i = 0; i < blocks; ++i, last_byte += Words{0, uint64_t{1} << 56}) {
            pad[i] = mask ^ (Block)last_byte;
        }
        aes_.update({bytes_of(pad), blocks * block_bytes}, bytes_of(pad));
#pragma GCC unroll 4
        for (size_t i = 0; i < whole; ++i) {
            const size_t place = at + i * block_bytes;
            store_block(out + place, load_block(&in[place]) ^ pad[i] ^ hash);
        }
        for (size_t i = whole * block_bytes; i < size; ++i) {
            out[at + i] = in[at + i] ^ bytes_of(pad)[i] ^ bytes_of(&hash)[i % block_bytes];
        }
    }
}

} // namespace msb::hashstream
