#include "accumulator/hash.hpp"

// OpenSSL 3 deprecates its direct SHA calls in favour of EVP, which runs the same assembly but
// frees and allocates a context for every message. A Bloom filter would pay for that k times an
// element.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

namespace msb::accumulator {

void Hash::start_counting(ByteView element) {
    counted_.resize(sizeof(uint32_t) + element.size());
    std::ranges::copy(element, counted_.data() + sizeof(uint32_t));
}

void Hash::counted_digest(uint32_t counter, uint8_t *out) {
    store_big_endian(counter, counted_.data());
    digest(counted_, out);
}

uint64_t Hash::counted_word(uint32_t counter) {
    std::array<uint8_t, max_bytes> out{};
    counted_digest(counter, out.data());
    return load_big_endian<uint64_t>(out.data());
}

namespace {

void check(int status) {
    if (status != 1) throw std::runtime_error("OpenSSL's hash failed");
}

struct Sha1Calls {
    using Context = SHA_CTX;
    static constexpr auto init = SHA1_Init;
    static constexpr auto update = SHA1_Update;
    static constexpr auto finish = SHA1_Final;
    static std::array<uint32_t, 5> chaining_value(const Context &state) {
        return {state.h0, state.h1, state.h2, state.h3, state.h4};
    }
};

struct Sha256Calls {
    using Context = SHA256_CTX;
    static constexpr auto init = SHA256_Init;
    static constexpr auto update = SHA256_Update;
    static constexpr auto finish = SHA256_Final;
    static auto chaining_value(const Context &state) { return std::to_array(state.h); }
};

template <size_t Count> uint64_t first_word(const std::array<uint32_t, Count> &words) {
    return uint64_t{words[0]} << 32 | words[1];
}

template <size_t Count> void write(const std::array<uint32_t, Count> &words, uint8_t *out) {
    for (size_t i = 0; i < Count; ++i) store_big_endian(words[i], out + sizeof(uint32_t) * i);
}

constexpr size_t block_bytes = 64;

/// Appends the padding of SHA-1 and SHA-256, for a message that follows `before` other bytes.
/// After a padded message the chaining value is the digest, and no call need finish the hash.
void pad(Bytes &message, size_t before) {
    const uint64_t bits = uint64_t{8} * (before + message.size());
    message.push_back(0x80);
    message.resize((message.size() + sizeof bits + block_bytes - 1) / block_bytes * block_bytes);
    store_big_endian(bits, &message[message.size() - sizeof bits]);
}

template <class Calls> class MerkleDamgard final : public Hash {
    using Words = decltype(Calls::chaining_value({}));

  public:
    void digest(ByteView message, uint8_t *out) override {
        typename Calls::Context context;
        absorb(message, context);
        check(Calls::finish(out, &context));
    }

    // The padding is the same for every counter, so it is written once.
    void start_counting(ByteView element) override {
        Hash::start_counting(element);
        pad(counted_, 0);
    }

    void counted_digest(uint32_t counter, uint8_t *out) override { write(counted(counter), out); }
    uint64_t counted_word(uint32_t counter) override { return first_word(counted(counter)); }

  private:
    Words counted(uint32_t counter) {
        store_big_endian(counter, counted_.data());
        typename Calls::Context context;
        absorb(counted_, context);
        return Calls::chaining_value(context);
    }
    static void absorb(ByteView message, typename Calls::Context &context) {
        check(Calls::init(&context));
        check(Calls::update(&context, message.data(), message.size()));
    }
};

/// RFC 2104. The two blocks that depend on the key alone are compressed once.
class HmacSha1 final : public Hash {
  public:
    explicit HmacSha1(ByteView key) : inner_digest_(SHA_DIGEST_LENGTH) {
        Block block{};
        if (key.size() > block.size()) {
            MerkleDamgard<Sha1Calls>().digest(key, block.data());
        } else {
            std::ranges::copy(key, block.data());
        }
        inner_ = keyed(block, 0x36);
        outer_ = keyed(block, 0x5c);
        pad(inner_digest_, block_bytes);
    }

    void digest(ByteView message, uint8_t *out) override {
        SHA_CTX context = after(inner_, message);
        check(SHA1_Final(inner_digest_.data(), &context));
        write(outer_digest(), out);
    }

    void start_counting(ByteView element) override {
        Hash::start_counting(element);
        pad(counted_, block_bytes);
    }

    void counted_digest(uint32_t counter, uint8_t *out) override { write(counted(counter), out); }
    uint64_t counted_word(uint32_t counter) override { return first_word(counted(counter)); }

  private:
    using Block = std::array<uint8_t, block_bytes>;
    using Words = std::array<uint32_t, 5>;

    static SHA_CTX after(SHA_CTX context, ByteView message) {
        check(SHA1_Update(&context, message.data(), message.size()));
        return context;
    }
    static SHA_CTX keyed(Block key, uint8_t mask) {
        for (uint8_t &byte : key) byte ^= mask;
        SHA_CTX context;
        check(SHA1_Init(&context));
        return after(context, key);
    }
    Words outer_digest() { return Sha1Calls::chaining_value(after(outer_, inner_digest_)); }
    Words counted(uint32_t counter) {
        store_big_endian(counter, counted_.data());
        write(Sha1Calls::chaining_value(after(inner_, counted_)), inner_digest_.data());
        return outer_digest();
    }

    SHA_CTX inner_{};
    SHA_CTX outer_{};
    Bytes inner_digest_; ///< With its padding
};

/// OpenSSL has Keccak only behind EVP. The algorithm is looked up once, and the context is kept.
class Evp {
  public:
    explicit Evp(const char *algorithm)
        : algorithm_(EVP_MD_fetch(nullptr, algorithm, nullptr), EVP_MD_free),
          context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
        if (!algorithm_) throw std::runtime_error(std::string("OpenSSL lacks ") + algorithm);
        if (!context_) throw std::bad_alloc();
    }

    EVP_MD_CTX *absorb(ByteView message) {
        check(EVP_DigestInit_ex2(context_.get(), algorithm_.get(), nullptr));
        check(EVP_DigestUpdate(context_.get(), message.data(), message.size()));
        return context_.get();
    }

  private:
    std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm_;
    std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_;
};

class Sha3 final : public Hash {
  public:
    void digest(ByteView message, uint8_t *out) override {
        check(EVP_DigestFinal_ex(evp_.absorb(message), out, nullptr));
    }

  private:
    Evp evp_{"SHA3-256"};
};

class Shake final : public Xof {
  public:
    explicit Shake(const char *algorithm) : evp_(algorithm) {}
    void expand(ByteView message, ByteSpan out) override {
        check(EVP_DigestFinalXOF(evp_.absorb(message), out.data(), out.size()));
    }

  private:
    Evp evp_;
};

template <class Function> std::unique_ptr<Hash> unkeyed(const sdk::Params &) {
    return std::make_unique<Function>();
}

std::unique_ptr<Hash> hmac_sha1(const sdk::Params &params) {
    return std::make_unique<HmacSha1>(params.bytes("key").value_or(bytes_of(default_hmac_key)));
}

std::unique_ptr<Xof> shake128(const sdk::Params &) { return std::make_unique<Shake>("SHAKE128"); }
std::unique_ptr<Xof> shake256(const sdk::Params &) { return std::make_unique<Shake>("SHAKE256"); }

} // namespace

const HashKind openssl_sha1{"sha1", "SHA-1", SHA_DIGEST_LENGTH, unkeyed<MerkleDamgard<Sha1Calls>>};
const HashKind openssl_hmac_sha1{"hmac-sha1", "HMAC-SHA-1", SHA_DIGEST_LENGTH, hmac_sha1, true};
const HashKind openssl_sha256{"sha256", "SHA-256", SHA256_DIGEST_LENGTH,
                              unkeyed<MerkleDamgard<Sha256Calls>>};
const HashKind openssl_sha3{"sha3", "SHA3-256", 32, unkeyed<Sha3>};

const XofKind openssl_shake128{"shake128", "SHAKE128", 128, shake128};
const XofKind openssl_shake256{"shake256", "SHAKE256", 256, shake256};

} // namespace msb::accumulator
