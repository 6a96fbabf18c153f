#include "accumulator/hash.hpp"

// OpenSSL 3 deprecates these calls in favour of EVP, which runs the same assembly but frees and
// allocates a context for every message. A Bloom filter would pay for that k times an element.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <algorithm>
#include <array>

namespace msb::accumulator {

void Hash::start_counting(ByteView element) {
    counted_.resize(sizeof(uint32_t) + element.size());
    std::ranges::copy(element, counted_.data() + sizeof(uint32_t));
}

uint64_t Hash::counted_word(uint32_t counter) {
    std::array<uint8_t, max_bytes> out{};
    store_big_endian(counter, counted_.data());
    digest(counted_, out.data());
    return load_big_endian<uint64_t>(out.data());
}

namespace {

class Sha256 final : public Hash {
  public:
    void digest(ByteView message, uint8_t *out) override {
        SHA256_CTX context;
        absorb(message, context);
        check(SHA256_Final(out, &context));
    }

    // The padding is the same for every counter, so it is written once. After a padded message the
    // chaining value is the digest, and SHA256_Final has nothing left to do.
    void start_counting(ByteView element) override {
        Hash::start_counting(element);
        const uint64_t bits = uint64_t{8} * counted_.size();
        counted_.push_back(0x80);
        const size_t blocks = (counted_.size() + sizeof bits + SHA256_CBLOCK - 1) / SHA256_CBLOCK;
        counted_.resize(blocks * SHA256_CBLOCK);
        store_big_endian(bits, &counted_[counted_.size() - sizeof bits]);
    }

    uint64_t counted_word(uint32_t counter) override {
        store_big_endian(counter, counted_.data());
        SHA256_CTX context;
        absorb(counted_, context);
        return uint64_t{context.h[0]} << 32 | context.h[1];
    }

  private:
    static void check(int status) {
        if (status != 1) throw std::runtime_error("OpenSSL's SHA-256 failed");
    }
    static void absorb(ByteView message, SHA256_CTX &context) {
        check(SHA256_Init(&context));
        check(SHA256_Update(&context, message.data(), message.size()));
    }
};

template <class Function> std::unique_ptr<Hash> unkeyed(const sdk::Params &) {
    return std::make_unique<Function>();
}

} // namespace

const HashKind openssl_sha256{"sha256", "SHA-256", SHA256_DIGEST_LENGTH, unkeyed<Sha256>};

} // namespace msb::accumulator
