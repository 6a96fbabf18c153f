// What fast hashes of long messages are compared with. See docs/schemes/baselines.md.
#include "baselines/kernels.hpp"
#include "baselines/libraries.hpp"
#include "common/cpu.hpp"
#include "common/describe.hpp"

#include <openssl/crypto.h>
#include <sodium/version.h>

namespace {

using namespace msb;
using namespace msb::baselines;
using namespace msb::sdk;

class Hasher {
  public:
    Hasher(Host, const Params &, Hash function, size_t bytes)
        : function_(function), bytes_(bytes) {}

    void hash(const Call &call) const {
        for (size_t i = 0; i < call.count(); ++i) {
            function_(call.item(i).data(), call.item(i).size(), call.output(i, bytes_).data());
        }
    }

  private:
    Hash function_;
    size_t bytes_;
};

class Convergent {
  public:
    Convergent(Host, const Params &, Hash hash, Cipher cipher) : hash_(hash), cipher_(cipher) {}

    void encrypt(const Call &call) const {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView message = call.item(i);
            uint8_t *out = call.output(i, message.size() + sha256_bytes).data();
            hash_(message.data(), message.size(), out + message.size());
            cipher_(out + message.size(), message.data(), out, message.size());
        }
    }

    void decrypt(const Call &call) const {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView item = call.item(i);
            if (item.size() < sha256_bytes) {
                throw BadInput("a ciphertext and its key take at least 32 bytes, not " +
                               std::to_string(item.size()));
            }
            const size_t size = item.size() - sha256_bytes;
            cipher_(item.data() + size, item.data(), call.output(i, size).data(), size);
        }
    }

  private:
    Hash hash_;
    Cipher cipher_;
};

#ifdef MSB_PRIVATE_SHA256
constexpr Hash private_sha256 = sha256_openssl_no_sha_ni;
constexpr const char *private_sha256_lacks = "";
#else
constexpr Hash private_sha256 = nullptr;
constexpr const char *private_sha256_lacks = "needs a build for x86-64 with OpenSSL's libcrypto.a";
#endif

template <size_t Bytes>
Impl hasher(const char *name, const char *summary, Hash function, std::string unavailable = {}) {
    ImplOf<Hasher> impl(name, summary, function, Bytes);
    impl.unavailable = std::move(unavailable);
    return impl.operation<&Hasher::hash>("hash");
}

Impl convergent(const char *name, const char *summary, Hash hash, Cipher cipher,
                std::string unavailable = {}) {
    ImplOf<Convergent> impl(name, summary, hash, cipher);
    impl.unavailable = std::move(unavailable);
    return impl
        .operation<&Convergent::encrypt>(
            "encrypt", {.summary = "Convergent encryption: the ciphertext, then the derived key"})
        .operation<&Convergent::decrypt>("decrypt",
                                         {.flags = MSB_OP_INVERSE,
                                          .summary = "The message, from a ciphertext and its key",
                                          .items_from = "encrypt"});
}

Scheme blake2b() {
    constexpr auto impl = hasher<blake2b_bytes>;
    return {.id = "blake2b",
            .kind = MSB_KIND_FUNCTION,
            .summary = "BLAKE2b-512",
            .family = "baseline",
            .source = "RFC 7693",
            .security_bits = 256,
            .assumption = "Collision resistance of the hash",
            .digest_bytes = blake2b_bytes,
            .impls = {impl("libsodium", "libsodium's one-shot call", blake2b_libsodium, {}),
                      impl("openssl", "OpenSSL's EVP interface", blake2b_openssl, {}),
                      impl("libb2", "libb2's one-shot call", blake2b_libb2, {})}};
}

Scheme sha256_no_sha_ni() {
    constexpr auto impl = hasher<sha256_bytes>;
    return {.id = "sha256-no-sha-ni",
            .kind = MSB_KIND_FUNCTION,
            .summary = "SHA-256 without the CPU's SHA instructions",
            .family = "baseline",
            .source = "FIPS 180-4",
            .security_bits = 128,
            .assumption = "Collision resistance of the hash",
            .digest_bytes = sha256_bytes,
            .impls = {impl("openssl", "OpenSSL's assembly for AVX2, AVX or SSSE3", private_sha256,
                           private_sha256_lacks),
                      impl("libsodium", "libsodium's plain C", sha256_libsodium, {})}};
}

Scheme memory_read() {
    constexpr auto impl = hasher<folded_bytes>;
    return {.id = "memory-read",
            .kind = MSB_KIND_FUNCTION,
            .summary = "No hash: the time that it takes just to read the bytes",
            .family = "baseline",
            .source = "The XOR of the message's 16-byte rows",
            .assumption = "None",
            .caveats = {"Not a hash at all. It shows the limit that memory sets for any hash"},
            .flags = MSB_SCHEME_TIMING_ONLY | MSB_SCHEME_NOT_COLLISION_FREE,
            .digest_bytes = folded_bytes,
            .impls = {
#ifdef __x86_64__
                impl("avx512", "Loads of 512 bits", fold_avx512, cpu_lacks(Isa::avx512)),
                impl("avx2", "Loads of 256 bits", fold_avx2, cpu_lacks(Isa::avx2)),
#endif
                impl("portable", "Loads of 128 bits", fold_portable, {})}};
}

Scheme ce_sha256_aes() {
    return {
        .id = "ce-sha256-aes",
        .kind = MSB_KIND_FUNCTION,
        .summary = "Convergent encryption with SHA-256 and AES-128 in counter mode",
        .family = "baseline",
        .source = "Bellare, Hoang and Keelveedhi, Cryptography from Compression Functions: The "
                  "UCE Bridge to the ROM, Figure 6",
        .security_bits = 128,
        .assumption = "Unpredictable messages, SHA-256 as a random oracle and AES as a PRP",
        .caveats = {"Whoever can guess a message can confirm the guess. Nothing is "
                    "authenticated"},
        .impls = {
#ifdef __x86_64__
            convergent("vaes", "OpenSSL's SHA-256, and FastHash's counter mode on 256 bits",
                       sha256_openssl, ctr_vaes,
                       cpu_lacks(Isa::avx2, {Feature::aes, Feature::vaes})),
#endif
            convergent("openssl", "OpenSSL for both", sha256_openssl, ctr_openssl),
            convergent("no-sha-ni", "OpenSSL for both, without SHA instructions as in the paper",
                       private_sha256, ctr_openssl, private_sha256_lacks)}};
}

Plugin describe() {
    return {.name = "baselines",
            .schemes = {blake2b(), sha256_no_sha_ni(), memory_read(), ce_sha256_aes()},
            .libraries = {{"libb2", MSB_LIBB2_VERSION},
                          {"libsodium", sodium_version_string()},
                          {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
