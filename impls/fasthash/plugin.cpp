// FastHash and convergent encryption with it. See docs/schemes/fasthash.md.
#include "common/cpu.hpp"
#include "common/describe.hpp"
#include "fasthash/fasthash.hpp"

#include <openssl/crypto.h>

namespace {

using namespace msb;
using namespace msb::fasthash;
using namespace msb::sdk;

constexpr size_t digest_bytes = 32, message_key_bytes = 32;
constexpr int64_t most_output_bytes = 1 << 30, most_threads = 1024;

class State {
  public:
    State(Host host, const Params &params, const Backend *backend)
        : output_bytes_(params.integer("output-bytes", digest_bytes, 1, most_output_bytes)),
          function_(*backend, key_in(params), params.integer("threads", 1, 1, most_threads),
                    host.cpus()) {}

    void hash(const Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            function_.hash(call.item(i), call.output(i, output_bytes_));
        }
    }

    void encrypt(const Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView message = call.item(i);
            const std::span<uint8_t> out = call.output(i, message.size() + message_key_bytes);
            const std::span<uint8_t> key = out.last(message_key_bytes);
            function_.hash(message, key);
            function_.hash(key, out.first(message.size()), message.data());
        }
    }

    void decrypt(const Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            const ByteView item = call.item(i);
            if (item.size() < message_key_bytes) {
                throw BadInput("a ciphertext and its key take at least 32 bytes, not " +
                               std::to_string(item.size()));
            }
            function_.hash(item.last(message_key_bytes),
                           call.output(i, item.size() - message_key_bytes), item.data());
        }
    }

  private:
    static std::span<const uint8_t, key_bytes> key_in(const Params &params) {
        const std::optional<ByteView> key = params.bytes("key");
        if (!key) return default_key();
        if (key->size() != key_bytes) {
            throw BadInput("key must have " + std::to_string(key_bytes) + " bytes, not " +
                           std::to_string(key->size()));
        }
        return key->first<key_bytes>();
    }

    size_t output_bytes_;
    FastHash function_;
};

const char *example_key() {
    static const std::string hex = [] {
        std::string text;
        for (size_t i = 0; i < 2 * key_bytes; ++i) text += "0123456789abcdef"[i * i % 251 % 16];
        return text;
    }();
    return hex.c_str();
}

Impl implementation(const char *name, const char *summary, const Backend &backend,
                    std::string unavailable = {}) {
    ImplOf<State> impl(name, summary, &backend);
    impl.operation<&State::hash>("hash")
        .operation<&State::encrypt>(
            "encrypt", {.summary = "Convergent encryption: the ciphertext, then the derived key"})
        .operation<&State::decrypt>("decrypt",
                                    {.flags = MSB_OP_INVERSE,
                                     .summary = "The message, from a ciphertext and its key",
                                     .items_from = "encrypt"})
        .param("key", MSB_PARAM_BYTES, "688 random bytes. The default is fixed and published",
               example_key())
        .param("output-bytes", MSB_PARAM_INTEGER, "The length of a hash, 32 by default", "1001")
        .param("threads", MSB_PARAM_INTEGER, "Threads that share each long message", "2");
    impl.unavailable = std::move(unavailable);
    return impl;
}

std::vector<Impl> implementations() {
    return {
#ifdef __x86_64__
        implementation("avx512", "VAES and VPCLMULQDQ on 512 bits", avx512,
                       cpu_lacks(Isa::avx512, {Feature::aes, Feature::vaes, Feature::vpclmulqdq})),
        implementation("vaes", "VAES and VPCLMULQDQ on 256 bits", vaes,
                       cpu_lacks(Isa::avx2, {Feature::aes, Feature::vaes, Feature::vpclmulqdq})),
        implementation("aesni", "AES-NI and PCLMULQDQ, as in the paper", aesni,
                       cpu_lacks(Isa::sse41, {Feature::aes, Feature::pclmulqdq})),
#endif
        implementation("portable", "AES by tables, in plain C++", portable)};
}

Plugin describe() {
    return {
        .name = "fasthash",
        .schemes = {{
            .id = "fasthash",
            .kind = MSB_KIND_FUNCTION,
            .summary = "A universal hash from four AES rounds, then SHA-256's compression function",
            .family = "fasthash",
            .source = "Bellare, Hoang and Keelveedhi, Cryptography from Compression Functions: The "
                      "UCE Bridge to the ROM",
            .security_bits = 64,
            .assumption = "UCE security for unpredictable inputs that do not depend on the key, "
                          "with SHA-256's compression function as a random oracle and AES as a PRP",
            .caveats = {"Not collision resistant: whoever knows the key, which is public, can "
                        "write down collisions",
                        "The paper fixes no bytes, so outputs are not known to match the authors'"},
            .flags = MSB_SCHEME_NOT_COLLISION_FREE,
            .digest_bytes = digest_bytes,
            .public_bytes = key_bytes,
            .impls = implementations(),
        }},
        .libraries = {{"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
