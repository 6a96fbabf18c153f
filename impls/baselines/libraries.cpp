#include "baselines/libraries.hpp"

// The low-level SHA-256 runs the same code as EVP's, with less work around it.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <blake2.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sodium.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>

namespace msb::baselines {
namespace {

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

void require(bool succeeded, const char *what) {
    if (!succeeded) throw std::runtime_error(std::string(what) + " failed");
}

/// Until this is called, libsodium runs its reference code.
void start_libsodium() {
    static const bool started = sodium_init() >= 0;
    require(started, "sodium_init");
}

} // namespace

void blake2b_libb2(const uint8_t *data, size_t size, uint8_t *out) {
    require(blake2b(out, data, nullptr, blake2b_bytes, size, 0) == 0, "libb2's BLAKE2b");
}

void blake2b_libsodium(const uint8_t *data, size_t size, uint8_t *out) {
    start_libsodium();
    require(crypto_generichash_blake2b(out, blake2b_bytes, data, size, nullptr, 0) == 0,
            "libsodium's BLAKE2b");
}

// Each thread fetches an algorithm and makes a context once, as OpenSSL 3 is slow at both.
void blake2b_openssl(const uint8_t *data, size_t size, uint8_t *out) {
    thread_local const Owned<EVP_MD> algorithm(EVP_MD_fetch(nullptr, "BLAKE2B-512", nullptr),
                                               EVP_MD_free);
    thread_local const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    require(algorithm && context &&
                EVP_DigestInit_ex2(context.get(), algorithm.get(), nullptr) == 1 &&
                EVP_DigestUpdate(context.get(), data, size) == 1 &&
                EVP_DigestFinal_ex(context.get(), out, nullptr) == 1,
            "OpenSSL's BLAKE2b");
}

void sha256_openssl(const uint8_t *data, size_t size, uint8_t *out) {
    SHA256_CTX context;
    require(SHA256_Init(&context) == 1 && SHA256_Update(&context, data, size) == 1 &&
                SHA256_Final(out, &context) == 1,
            "OpenSSL's SHA-256");
}

void sha256_libsodium(const uint8_t *data, size_t size, uint8_t *out) {
    start_libsodium();
    require(crypto_hash_sha256(out, data, size) == 0, "libsodium's SHA-256");
}

void ctr_openssl(const uint8_t *key, const uint8_t *in, uint8_t *out, size_t size) {
    constexpr const char *what = "OpenSSL's AES-128-CTR";
    thread_local const Owned<EVP_CIPHER_CTX> context = [] {
        Owned<EVP_CIPHER_CTX> made(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
        require(made && EVP_EncryptInit_ex2(made.get(), EVP_aes_128_ctr(), nullptr, nullptr,
                                            nullptr) == 1,
                what);
        return made;
    }();
    constexpr uint8_t counter[16] = {};
    require(EVP_EncryptInit_ex2(context.get(), nullptr, key, counter, nullptr) == 1, what);
    constexpr size_t most = 1 << 30; // A length is an int.
    for (size_t at = 0; at < size; at += most) {
        const int bytes = static_cast<int>(std::min(most, size - at));
        int written = 0;
        require(EVP_EncryptUpdate(context.get(), out + at, &written, in + at, bytes) == 1, what);
    }
}

} // namespace msb::baselines
