// The symmetric accumulators. docs/schemes/bloom.md and nyberg.md define them.
#include "accumulator/operations.hpp"
#include "bloom/filter.hpp"
#include "bloom/indices.hpp"
#include "bloom/keccak.hpp"
#include "bloom/nyberg.hpp"

#include <openssl/crypto.h>

namespace {

using namespace msb;
using namespace msb::bloom;
using accumulator::HashKind;
using accumulator::XofKind;

/// One library's version of a scheme's hash, which makes one implementation.
template <class Kind> struct Library {
    std::string name;
    std::string summary;
    Kind hash;
};
template <class Kind> using Libraries = std::vector<Library<Kind>>;

Libraries<HashKind> direct(const HashKind &hash) {
    return {{"openssl", std::string(hash.name) + " from OpenSSL's direct calls", hash}};
}

template <class Kind> Libraries<Kind> keccak_libraries(Kind Keccak::*function) {
    const Keccak openssl{accumulator::openssl_sha3, accumulator::openssl_shake128,
                         accumulator::openssl_shake256};
    return {{"xkcp", "The Keccak team's XKCP", xkcp_keccak().*function},
            {"openssl", "OpenSSL's EVP calls", openssl.*function},
            {"naive", "Keccak in plain loops, as FIPS 202 gives it", naive_keccak().*function}};
}

// Whatever k is, a non-member that shares the hash's inner state with a member verifies.
unsigned preimage_bits(const HashKind &hash) { return 8 * hash.bytes; }
unsigned preimage_bits(const XofKind &hash) { return hash.security_bits; }

template <class Indices>
sdk::Impl implementation(const std::string &id, uint32_t k,
                         const Library<typename Indices::Kind> &library) {
    using State = Filter<Indices>;
    constexpr bool clears = Indices::Shape::marks_are_zeros;
    auto impl = accumulator::with_standard_operations(
        sdk::ImplOf<State>(library.name, library.summary, id, k, library.hash));
    impl.template operation<&State::fill>(
            "fill", {.flags = MSB_OP_NO_ITEMS | MSB_OP_NEEDS_SET,
                     .summary = clears ? "Outputs how many bits are cleared and how many there are"
                                       : "Outputs how many bits are set and how many there are"})
        .param("capacity", MSB_PARAM_INTEGER,
               "The elements to make room for. By default, those that build is given",
               clears ? "20" : "100");
    if constexpr (std::is_same_v<typename Indices::Kind, HashKind>) {
        if (library.hash.keyed) {
            impl.param("key", MSB_PARAM_BYTES,
                       "The HMAC key, of any length. By default, \"msetbench public key\"",
                       "000102030405060708090a0b0c0d0e0f");
        }
    }
    if (library.name == "xkcp") {
        impl.unavailable = xkcp_problem();
        impl.param("back-end", MSB_PARAM_TEXT,
                   "avx512, bmi2, avx2 or generic. By default, the first that the CPU runs",
                   "generic");
    }
    return impl;
}

/// Completes a scheme that has its family, summary and source.
template <class Indices>
sdk::Scheme completed(sdk::Scheme made, uint32_t k,
                      const Libraries<typename Indices::Kind> &libraries) {
    const auto &hash = libraries.front().hash;
    const std::string count = std::to_string(k);
    made.id = made.family + "-" + count + "-" + hash.id;
    made.kind = MSB_KIND_ACCUMULATOR;
    made.security_bits = std::min(k, preimage_bits(hash));
    made.assumption = "The hash is a random oracle, and the adversary chooses no members";
    made.flags = MSB_SCHEME_NOT_COLLISION_FREE;
    made.properties = {{"hash", hash.id}, {"k", count}};
    made.caveats.insert(made.caveats.begin(),
                        {"Not collision-free: whoever chooses enough members can cheaply make a "
                         "given non-member verify.",
                         "The value grows with the capacity, and a set beyond it is refused."});
    if (k > preimage_bits(hash)) {
        made.caveats.push_back("False positives have a chance of 2^-" + count + ", but " +
                               hash.name + " limits the security to " +
                               std::to_string(preimage_bits(hash)) + " bits.");
    }
    if (std::string_view(hash.id).ends_with("sha1")) {
        made.flags |= MSB_SCHEME_LEGACY;
        made.caveats.emplace_back("SHA-1 is not collision resistant. This scheme is here only to "
                                  "reproduce the paper.");
    }
    for (const auto &library : libraries) {
        made.impls.push_back(implementation<Indices>(made.id, k, library));
    }
    return made;
}

sdk::Scheme counted_bloom(uint32_t k, const Libraries<HashKind> &libraries) {
    const HashKind &hash = libraries.front().hash;
    sdk::Scheme made{.summary = "Bloom filter with " + std::to_string(k) + " calls of " +
                                hash.name + " for each element",
                     .family = "bloom",
                     .source = accumulator::survey};
    if (hash.keyed) made.caveats = {"The default key is public."};
    return completed<CountedIndices>(made, k, libraries);
}

sdk::Scheme expanded_bloom(uint32_t k, const Libraries<XofKind> &libraries) {
    return completed<ExpandedIndices>({.summary = "Bloom filter with " + std::to_string(k) +
                                                  " indices from one call of " +
                                                  libraries.front().hash.name,
                                       .family = "bloom",
                                       .source = accumulator::survey},
                                      k, libraries);
}

template <class Code>
sdk::Scheme nyberg(uint32_t k, const Libraries<typename Code::Kind> &libraries) {
    return completed<ZeroBlocks<Code>>(
        {.summary = std::string("Nyberg's accumulator, with each element's code from ") +
                    libraries.front().hash.name,
         .family = "nyberg",
         .source = "Nyberg, \"Fast Accumulated Hashing\"",
         .caveats = {"Adding or verifying one element takes time that grows with the capacity."}},
        k, libraries);
}

sdk::Plugin describe() {
    using namespace accumulator;
    sdk::Plugin plugin{.name = "bloom",
                       .libraries = {{"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
    if (xkcp_problem().empty()) {
        plugin.libraries.emplace_back("XKCP", std::string("xkcp-sys 0.0.5, default back end ") +
                                                  xkcp_default_back_end());
    }
    for (const uint32_t k : {128, 256, 512}) {
        const auto shake = keccak_libraries(k <= 128 ? &Keccak::shake128 : &Keccak::shake256);
        for (const HashKind *hash : {&openssl_sha1, &openssl_hmac_sha1, &openssl_sha256}) {
            plugin.schemes.push_back(counted_bloom(k, direct(*hash)));
        }
        plugin.schemes.push_back(counted_bloom(k, keccak_libraries(&Keccak::sha3)));
        plugin.schemes.push_back(expanded_bloom(k, shake));
        plugin.schemes.push_back(nyberg<CountedCode>(k, direct(openssl_sha256)));
        plugin.schemes.push_back(nyberg<ExpandedCode>(k, shake));
    }
    return plugin;
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
