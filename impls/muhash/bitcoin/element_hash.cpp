// OpenSSL 3 deprecates SHA256_Init and its kin, but its other interface allocates for every hash.
// Both reach the same code for SHA-NI and for Arm's SHA-2 instructions.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "muhash/bitcoin/element_hash.hpp"

#include <openssl/sha.h>

namespace msb::muhash {
namespace {

constexpr size_t key_words = ChaChaKernels::key_words;

/// The ChaCha20 keys of `Count` elements, with word w of key j at keys[w * Count + j].
template <size_t Count> void derive_keys(const msb_bytes *elements, uint32_t *keys) {
    // Padding all the short elements first lets the CPU overlap their compressions.
    constexpr size_t longest_short = SHA256_CBLOCK - 9;
    uint8_t blocks[Count][SHA256_CBLOCK] = {};
    SHA256_CTX contexts[Count];
    for (size_t j = 0; j < Count; ++j) {
        SHA256_Init(&contexts[j]);
        const size_t size = elements[j].size;
        if (size > longest_short) continue;
        if (size != 0) std::memcpy(blocks[j], elements[j].data, size);
        blocks[j][size] = 0x80;
        blocks[j][SHA256_CBLOCK - 2] = static_cast<uint8_t>(8 * size >> 8);
        blocks[j][SHA256_CBLOCK - 1] = static_cast<uint8_t>(8 * size);
    }
    for (size_t j = 0; j < Count; ++j) {
        if (elements[j].size <= longest_short) SHA256_Transform(&contexts[j], blocks[j]);
    }
    for (size_t j = 0; j < Count; ++j) {
        uint32_t key[key_words];
        if (elements[j].size <= longest_short) {
            // SHA-256 writes its words big-endian, and ChaCha20 reads them little-endian.
            for (size_t w = 0; w < key_words; ++w) key[w] = __builtin_bswap32(contexts[j].h[w]);
        } else {
            SHA256_Update(&contexts[j], elements[j].data, elements[j].size);
            SHA256_Final(reinterpret_cast<uint8_t *>(key), &contexts[j]);
        }
        for (size_t w = 0; w < key_words; ++w) keys[w * Count + j] = key[w];
    }
}

ChaChaKernels chacha_for([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
    if (isa >= Isa::avx512) return avx512_chacha();
    if (isa >= Isa::avx2) return avx2_chacha();
#endif
    return portable_chacha();
}

} // namespace

Sha256 sha256(sdk::ByteView message) {
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, message.data(), message.size());
    Sha256 hash;
    SHA256_Final(hash.data(), &context);
    return hash;
}

BitcoinHasher::BitcoinHasher(size_t, std::optional<sdk::ByteView>, Isa isa)
    : chacha_(chacha_for(isa)) {}

void BitcoinHasher::one(sdk::ByteView element, uint8_t *out) const {
    const msb_bytes only{element.data(), element.size()};
    uint32_t key[key_words];
    derive_keys<1>(&only, key);
    chacha_.one(key, out);
}

void BitcoinHasher::sliced(std::span<const msb_bytes, ChaChaKernels::group> elements, uint64_t *out,
                           size_t) const {
    uint32_t keys[key_words * ChaChaKernels::group];
    derive_keys<ChaChaKernels::group>(elements.data(), keys);
    chacha_.sliced(keys, out);
}

} // namespace msb::muhash
