#include "hashstream/cipher.hpp"

#include <algorithm>

namespace msb::hashstream {

void expect_success(int status, const char *what) {
    if (status != 1) throw std::runtime_error(std::string("OpenSSL failed in ") + what);
}

Cipher::Cipher(const char *name, const uint8_t *key, Direction direction)
    : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
    if (!context_) throw std::bad_alloc();
    const std::unique_ptr<EVP_CIPHER, decltype(&EVP_CIPHER_free)> algorithm(
        EVP_CIPHER_fetch(nullptr, name, nullptr), EVP_CIPHER_free);
    if (!algorithm) throw std::runtime_error(std::string("OpenSSL has no ") + name);
    expect_success(EVP_CipherInit_ex2(context(), algorithm.get(), key, nullptr, direction, nullptr),
                   name);
}

void Cipher::restart(const uint8_t *key, const uint8_t *iv) {
    constexpr int same_direction = -1;
    expect_success(EVP_CipherInit_ex2(context(), nullptr, key, iv, same_direction, nullptr),
                   "EVP_CipherInit_ex2");
}

size_t Cipher::update(sdk::ByteView in, uint8_t *out) {
    constexpr size_t most_at_once = size_t{1} << 30; // Lengths are ints.
    size_t written = 0;
    for (size_t at = 0; at < in.size(); at += most_at_once) {
        const int size = static_cast<int>(std::min(in.size() - at, most_at_once));
        int now = 0;
        expect_success(EVP_CipherUpdate(context(), out + written, &now, &in[at], size),
                       "EVP_CipherUpdate");
        written += now;
    }
    return written;
}

} // namespace msb::hashstream
