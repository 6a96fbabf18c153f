// Two plain hashes from stock libraries. Costs relative to them carry over between machines better
// than nanoseconds do.
#include "common/describe.hpp"

#include <blake2.h>
#include <openssl/evp.h>

namespace {

using namespace msb::sdk;

constexpr size_t digest_bytes = 32;

struct Blake2s {
    Blake2s(Host, const Params &) {}

    static void hash(Blake2s &, const Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView item = call.item(i);
            if (blake2s(call.output(i, digest_bytes).data(), item.data(), nullptr, digest_bytes,
                        item.size(), 0) != 0) {
                throw std::runtime_error("libb2's blake2s failed");
            }
        }
    }
};

/// The algorithm is fetched and the context made once: OpenSSL 3's one-shot calls repeat both,
/// which costs more than hashing a short message.
class Sha256 {
  public:
    Sha256(Host, const Params &) {
        if (!algorithm_ || !context_) throw std::runtime_error("OpenSSL has no SHA-256");
    }

    void hash(const Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView item = call.item(i);
            uint8_t *out = call.output(i, digest_bytes).data();
            if (EVP_DigestInit_ex2(context_.get(), algorithm_.get(), nullptr) != 1 ||
                EVP_DigestUpdate(context_.get(), item.data(), item.size()) != 1 ||
                EVP_DigestFinal_ex(context_.get(), out, nullptr) != 1) {
                throw std::runtime_error("OpenSSL's SHA-256 failed");
            }
        }
    }

  private:
    std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm_{
        EVP_MD_fetch(nullptr, "SHA256", nullptr), EVP_MD_free};
    std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                     EVP_MD_CTX_free};
};

Scheme yardstick(const std::string &id, const std::string &summary, const std::string &source,
                 const Impl &impl) {
    return {.id = id,
            .kind = MSB_KIND_FUNCTION,
            .summary = summary,
            .family = "yardstick",
            .source = source,
            .security_bits = 128,
            .assumption = "Collision resistance of the hash",
            .flags = MSB_SCHEME_YARDSTICK,
            .digest_bytes = digest_bytes,
            .impls = {impl}};
}

Plugin describe() {
    Scheme unit = yardstick(
        "blake2s", "BLAKE2s-256. One call on 32 bytes is the unit Y", "RFC 7693",
        ImplOf<Blake2s>("libb2", "libb2's one-shot call").operation<&Blake2s::hash>("hash"));
    unit.properties = {{"unit", "Y"}};
    return {.name = "yardsticks",
            .schemes = {unit, yardstick("sha256", "SHA-256", "FIPS 180-4",
                                        ImplOf<Sha256>("openssl", "OpenSSL's EVP interface")
                                            .operation<&Sha256::hash>("hash"))},
            .libraries = {{"libb2", MSB_LIBB2_VERSION},
                          {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
