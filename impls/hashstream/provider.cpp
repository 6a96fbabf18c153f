#include "hashstream/provider.hpp"

#include <openssl/core_names.h>
#include <openssl/provider.h>

#include <map>

namespace msb::hashstream {

namespace {

/// The functions of a provider's algorithm, which is given by the first of its names.
class Functions {
  public:
    Functions(const OSSL_PROVIDER *provider, int operation, std::string_view name) : name_(name) {
        int no_cache = 0;
        const OSSL_ALGORITHM *all = OSSL_PROVIDER_query_operation(provider, operation, &no_cache);
        for (const auto *each = all; each != nullptr && each->algorithm_names != nullptr; ++each) {
            const std::string_view names = each->algorithm_names;
            if (names.substr(0, names.find(':')) != name) continue;
            for (const auto *entry = each->implementation; entry->function_id != 0; ++entry) {
                entries_[entry->function_id] = *entry;
            }
            break;
        }
        OSSL_PROVIDER_unquery_operation(provider, operation, all);
    }

    const OSSL_DISPATCH *operator[](int id) const {
        const auto found = entries_.find(id);
        if (found == entries_.end()) {
            throw std::runtime_error("OpenSSL's " + name_ + " lacks function " +
                                     std::to_string(id));
        }
        return &found->second;
    }

  private:
    std::string name_;
    std::map<int, OSSL_DISPATCH> entries_;
};

const uint8_t *data_or_null(sdk::ByteView bytes) { return bytes.empty() ? nullptr : bytes.data(); }

} // namespace

void expect_success(int status, const char *what) {
    if (status != 1) throw std::runtime_error(std::string("OpenSSL failed to ") + what);
}

Cipher::Cipher(const char *name, sdk::ByteView key, Direction direction)
    : algorithm_(EVP_CIPHER_fetch(nullptr, name, nullptr), EVP_CIPHER_free) {
    if (!algorithm_) throw std::runtime_error(std::string("OpenSSL has no ") + name);
    const OSSL_PROVIDER *provider = EVP_CIPHER_get0_provider(algorithm_.get());
    const Functions table(provider, OSSL_OP_CIPHER, EVP_CIPHER_get0_name(algorithm_.get()));
    init_ = direction == encrypting
                ? OSSL_FUNC_cipher_encrypt_init(table[OSSL_FUNC_CIPHER_ENCRYPT_INIT])
                : OSSL_FUNC_cipher_decrypt_init(table[OSSL_FUNC_CIPHER_DECRYPT_INIT]);
    update_ = OSSL_FUNC_cipher_update(table[OSSL_FUNC_CIPHER_UPDATE]);
    final_ = OSSL_FUNC_cipher_final(table[OSSL_FUNC_CIPHER_FINAL]);
    get_params_ = OSSL_FUNC_cipher_get_ctx_params(table[OSSL_FUNC_CIPHER_GET_CTX_PARAMS]);
    set_params_ = OSSL_FUNC_cipher_set_ctx_params(table[OSSL_FUNC_CIPHER_SET_CTX_PARAMS]);
    const auto make = OSSL_FUNC_cipher_newctx(table[OSSL_FUNC_CIPHER_NEWCTX]);
    const auto release = OSSL_FUNC_cipher_freectx(table[OSSL_FUNC_CIPHER_FREECTX]);
    context_ = {make(OSSL_PROVIDER_get0_provider_ctx(provider)), release};
    if (!context_) throw std::bad_alloc();
    restart(key, {});
}

void Cipher::restart(sdk::ByteView key, sdk::ByteView iv) {
    expect_success(
        init_(context_.get(), data_or_null(key), key.size(), data_or_null(iv), iv.size(), nullptr),
        "start a cipher");
}

size_t Cipher::update(sdk::ByteView in, uint8_t *out) {
    if (in.empty()) return 0;
    size_t written = 0;
    expect_success(update_(context_.get(), out, &written, in.size(), in.data(), in.size()),
                   "run a cipher");
    return written;
}

bool Cipher::finish(std::span<uint8_t> rest) {
    size_t written = 0;
    return final_(context_.get(), rest.data(), &written, rest.size()) == 1;
}

void Cipher::get_tag(std::span<uint8_t> tag) {
    OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, tag.data(), tag.size()),
        OSSL_PARAM_END};
    expect_success(get_params_(context_.get(), params), "give a tag");
}

void Cipher::set_tag(sdk::ByteView tag) {
    const OSSL_PARAM params[] = {OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG,
                                                         const_cast<uint8_t *>(tag.data()),
                                                         tag.size()),
                                 OSSL_PARAM_END};
    expect_success(set_params_(context_.get(), params), "take a tag");
}

Poly1305::Poly1305() : algorithm_(EVP_MAC_fetch(nullptr, "POLY1305", nullptr), EVP_MAC_free) {
    if (!algorithm_) throw std::runtime_error("OpenSSL has no Poly1305");
    const OSSL_PROVIDER *provider = EVP_MAC_get0_provider(algorithm_.get());
    const Functions table(provider, OSSL_OP_MAC, EVP_MAC_get0_name(algorithm_.get()));
    init_ = OSSL_FUNC_mac_init(table[OSSL_FUNC_MAC_INIT]);
    update_ = OSSL_FUNC_mac_update(table[OSSL_FUNC_MAC_UPDATE]);
    final_ = OSSL_FUNC_mac_final(table[OSSL_FUNC_MAC_FINAL]);
    const auto make = OSSL_FUNC_mac_newctx(table[OSSL_FUNC_MAC_NEWCTX]);
    const auto release = OSSL_FUNC_mac_freectx(table[OSSL_FUNC_MAC_FREECTX]);
    context_ = {make(OSSL_PROVIDER_get0_provider_ctx(provider)), release};
    if (!context_) throw std::bad_alloc();
}

Block Poly1305::tag(sdk::ByteView key, sdk::ByteView in) {
    Block result{};
    size_t written = 0;
    expect_success(init_(context_.get(), key.data(), key.size(), nullptr), "start Poly1305");
    expect_success(update_(context_.get(), in.data(), in.size()), "run Poly1305");
    expect_success(
        final_(context_.get(), reinterpret_cast<uint8_t *>(&result), &written, sizeof result),
        "finish Poly1305");
    return result;
}

} // namespace msb::hashstream
