// Hashstream, and the authenticated ciphers that its paper compares it with.
#include "common/describe.hpp"
#include "hashstream/aead.hpp"
#include "hashstream/hashstream.hpp"
#include "hashstream/openssl_engines.hpp"

#ifdef __x86_64__
#include "hashstream/x86_engines.hpp"
#endif

namespace msb::hashstream {
namespace {

using namespace sdk;

constexpr const char *public_key_caveat = "The default key is public, and serves only for timing";

#ifdef __x86_64__
constexpr const char *constant_time = "Every operation, in the key and the message's content. "
                                      "Lengths, nonces and whether a tag is right are public";
#endif

/// The last `bytes` bytes of a text whose end makes a nonce wrap at once.
const char *example(size_t bytes) {
    constexpr std::string_view text = "8f1e2d3c4b5a69788796a5b4c3d2e1f00112233445566778"
                                      "899aabbccddeeff01032547698badcfeffffffffffffffff";
    return &text[text.size() - 2 * bytes];
}

template <class State> void add_params(ImplOf<State> &impl, size_t key_bytes, size_t nonce_bytes) {
    impl.param("key", MSB_PARAM_BYTES, "The secret key", example(key_bytes))
        .param("nonce", MSB_PARAM_BYTES, "The first nonce. Its last 8 bytes count up",
               example(nonce_bytes));
}

template <class Engine, class... Args>
ImplOf<Hashstream<Engine>> impl_of(const char *name, const char *summary, const Args &...args) {
    using State = Hashstream<Engine>;
    ImplOf<State> impl(name, summary, args...);
    impl.template operation<&State::hash>("hash");
    impl.template operation<&State::template stream<false>>(
        "stream", {.summary = "XOR the stream of the last hash and the next nonce into the item"});
    if constexpr (requires(Engine &engine) { engine.forget_nonce_key(); }) {
        impl.template operation<&State::template stream<true>>(
            "stream-rekey",
            {.summary = "As stream, deriving the nonce's key every time", .same_as = "stream"});
    }
    impl.template operation<&State::siv>(
        "siv", {.summary = "Encrypt in SIV mode, to ciphertext, tag and nonce"});
    impl.template operation<&State::siv_decrypt>(
        "siv-decrypt",
        {.flags = MSB_OP_INVERSE, .summary = "Decrypt, or refuse a forgery", .items_from = "siv"});
    add_params(impl, Engine::key_bytes, Engine::nonce_bytes);
    return impl;
}

std::vector<Impl> pc_impls() {
    std::vector<Impl> impls;
#ifdef __x86_64__
    auto avx2 = impl_of<Avx2Pc>("avx2", "AVX2, with stored powers of the Poly1305 key");
    avx2.param("openssl-from", MSB_PARAM_INTEGER, "Inputs of this length or more go to OpenSSL",
               "100");
    avx2.unavailable = cpu_lacks(Isa::avx2);
    avx2.constant_time = std::string(constant_time) + ". Long inputs rely on OpenSSL for this";
    impls.push_back(avx2);
#endif
    impls.push_back(impl_of<OpensslPc>("openssl", "OpenSSL's Poly1305 and ChaCha20"));
    return impls;
}

std::vector<Impl> ga_impls() {
    std::vector<Impl> impls;
#ifdef __x86_64__
    using enum Feature;
    impls.push_back(impl_of<KernelGa>("vaes", "VAES and VPCLMULQDQ on 256 bits", vaes_kernels));
    impls.back().unavailable = cpu_lacks(Isa::avx2, {aes, pclmulqdq, vaes, vpclmulqdq});
    impls.push_back(impl_of<KernelGa>("aesni", "AES-NI and PCLMULQDQ", aesni_kernels));
    impls.back().unavailable = cpu_lacks(Isa::sse41, {aes, pclmulqdq});
    for (Impl &each : impls) each.constant_time = constant_time;
#endif
    impls.push_back(impl_of<OpensslGa>("openssl", "OpenSSL's GHASH, and its AES in ECB mode"));
    return impls;
}

Scheme variant(const char *id, const std::string &hash, const std::string &cipher,
               double security_bits, std::vector<Impl> impls) {
    return {.id = id,
            .kind = MSB_KIND_FUNCTION,
            .summary = "A pseudorandom function of any input and output length, from " + hash +
                       " and " + cipher,
            .family = id,
            .source = "Krovetz, The Definition and Software Performance of Hashstream, a Fast "
                      "Length-Flexible PRF",
            .security_bits = security_bits,
            .assumption = cipher + " is pseudorandom, and the key is secret",
            .caveats = {"The output of hash reveals the hash key, and must stay secret",
                        "Two inputs collide with a chance that grows with their length",
                        public_key_caveat},
            .digest_bytes = block_bytes,
            .impls = std::move(impls)};
}

Scheme baseline(const char *id, const char *name, const char *source, size_t key_bytes,
                double security_bits, const std::string &cipher) {
    ImplOf<Aead> impl("openssl", "OpenSSL's provider, with a context that is keyed once", name,
                      key_bytes);
    impl.operation<&Aead::encrypt>("encrypt", {.summary = "Encrypt, to ciphertext, tag and nonce"})
        .operation<&Aead::decrypt>("decrypt", {.flags = MSB_OP_INVERSE,
                                               .summary = "Decrypt, or refuse a forgery",
                                               .items_from = "encrypt"});
    add_params(impl, key_bytes, Aead::nonce_bytes);
    return {.id = id,
            .kind = MSB_KIND_FUNCTION,
            .summary = std::string(name) + ", a baseline for Hashstream's SIV mode",
            .family = "aead",
            .source = source,
            .security_bits = security_bits,
            .assumption = cipher + " is pseudorandom, and the key is secret",
            .caveats = {"A nonce must never repeat under one key", public_key_caveat},
            .impls = {impl}};
}

Plugin describe() {
    // Clamping leaves Poly1305 a chance of 2^-103 for each block, and GHASH has 2^-128.
    Scheme pc = variant("hashstream-pc", "Poly1305", "ChaCha20", 103, pc_impls());
    pc.assumption = "ChaCha20 is pseudorandom under keys related by XOR, and the key is secret";
    Scheme ga = variant("hashstream-ga", "GHASH", "AES-128", 128, ga_impls());
    ga.caveats.emplace_back(
        "Rebuilt from the paper's text, so it may differ from the author's code");
    ga.caveats.emplace_back("Under a repeated nonce, security ends at the birthday bound");
    return {
        .name = "hashstream",
        .schemes = {pc, ga,
                    baseline("aes-128-gcm", "AES-128-GCM", "NIST SP 800-38D", 16, 128, "AES-128"),
                    baseline("aes-128-ocb", "AES-128-OCB", "RFC 7253", 16, 128, "AES-128"),
                    baseline("chacha20-poly1305", "ChaCha20-Poly1305", "RFC 8439", 32, 103,
                             "ChaCha20")},
        .libraries = {{"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace
} // namespace msb::hashstream

const msb_plugin *msetbench_plugin_v1() { return msb::sdk::publish(msb::hashstream::describe); }
