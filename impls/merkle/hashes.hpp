// The three uses of SHA-256 in the Merkle trie: keys, leaves and branches.
#pragma once

#include "accumulator/bytes.hpp"

// EVP runs the same assembly, but allocates for every message, which costs as much as a node.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <array>

namespace msb::merkle {

using accumulator::ByteSpan;
using accumulator::ByteView;

inline constexpr size_t digest_bytes = SHA256_DIGEST_LENGTH;
using Digest = std::array<uint8_t, digest_bytes>;

/// The value of the empty set. Nobody knows a leaf or a branch with this hash.
inline constexpr Digest empty_root{};

/// Position 0 is the top bit of the first byte, so a trie holds its keys in their byte order.
inline bool bit_of(const Digest &key, unsigned position) {
    return (key[position / 8] >> (7 - position % 8) & 1) != 0;
}

inline void expect_hashed(int status) {
    if (status != 1) throw std::runtime_error("OpenSSL's SHA-256 failed");
}

inline Digest key_of(ByteView element) {
    SHA256_CTX context;
    Digest key;
    expect_hashed(SHA256_Init(&context));
    expect_hashed(SHA256_Update(&context, element.data(), element.size()));
    expect_hashed(SHA256_Final(key.data(), &context));
    return key;
}

/// A message whose length, and so whose padding, is known when it is compiled. After the padded
/// blocks the chaining value is the digest, so OpenSSL neither buffers nor wipes anything.
template <size_t Length> class FixedMessage {
  public:
    explicit FixedMessage(uint8_t tag) {
        blocks_[0] = tag;
        blocks_[Length] = 0x80;
        accumulator::store_big_endian(uint64_t{8} * Length, &blocks_[blocks_.size() - 8]);
    }

    uint8_t *after_tag() { return &blocks_[1]; }

    [[nodiscard]] Digest hash() const {
        SHA256_CTX context;
        expect_hashed(SHA256_Init(&context));
        expect_hashed(SHA256_Update(&context, blocks_.data(), blocks_.size()));
        Digest out;
        for (size_t i = 0; i < 8; ++i) accumulator::store_big_endian(context.h[i], &out[4 * i]);
        return out;
    }

  private:
    std::array<uint8_t, (Length + 9 + SHA256_CBLOCK - 1) / SHA256_CBLOCK * SHA256_CBLOCK> blocks_{};
};

/// A proof of absence shows a leaf's key. Hashing that again under a tag is what stops a forger
/// from passing a branch off as a leaf.
inline Digest leaf_hash(const Digest &key) {
    FixedMessage<1 + digest_bytes> message(0);
    std::memcpy(message.after_tag(), key.data(), digest_bytes);
    return message.hash();
}

inline Digest branch_hash(uint8_t position, const uint8_t *left, const uint8_t *right) {
    FixedMessage<2 + 2 * digest_bytes> message(1);
    uint8_t *fields = message.after_tag();
    fields[0] = position;
    std::memcpy(fields + 1, left, digest_bytes);
    std::memcpy(fields + 1 + digest_bytes, right, digest_bytes);
    return message.hash();
}

} // namespace msb::merkle
