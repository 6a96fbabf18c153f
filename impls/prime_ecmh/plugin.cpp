// The elliptic curve multiset hashes that Sui and Bitcoin Cash define, both over prime fields.
#include "common/cpu.hpp"
#include "common/multiset.hpp"
#include "prime_ecmh/bch.hpp"
#include "prime_ecmh/sui.hpp"
#include "prime_ecmh/sui_sodium.hpp"

#include <openssl/crypto.h>
#include <sodium/version.h>

namespace {

using namespace msb::prime_ecmh;
using namespace msb::sdk;

/// Completes a scheme. Its digest is a hash of the state, so there is no `decode`.
template <class State, class... Others>
Scheme with_implementations(Scheme scheme, ImplOf<State> first, ImplOf<Others>... others) {
    scheme.kind = MSB_KIND_MULTISET_HASH;
    scheme.digest_bytes = State::digest_bytes;
    scheme.state_bytes = State::state_bytes;
    scheme.impls = {with_state_operations(std::move(first)),
                    with_state_operations(std::move(others))...};
    add_common_caveats(scheme);
    return scheme;
}

#if defined(__x86_64__)
ImplOf<Sui> sui_on_avx2() {
    ImplOf<Sui> impl("avx2", "portable, with the maps' exponentiations in four lanes of AVX2",
                     &ristretto::avx2_powers);
    impl.unavailable = msb::cpu_lacks(msb::Isa::avx2);
    return impl;
}
#endif

Scheme sui() {
    return with_implementations(
        {.id = "sui-ecmh",
         .summary = "Sui's hash of its live objects: a sum in ristretto255, with SHA-512",
         .family = "sui-ecmh",
         .source = "EllipticCurveMultisetHash in Mysten Labs' fastcrypto, on RFC 9496",
         .security_bits = 126,
         .assumption = "Discrete logarithms in ristretto255, with SHA-512 as a random oracle",
         .properties = {{"deployed_by", "Sui"}, {"native_format", "base58"}}},
#if defined(__x86_64__)
        sui_on_avx2(),
#endif
        ImplOf<Sui>("portable", "51-bit limbs, and a sum in extended Edwards coordinates",
                    &ristretto::portable_powers),
        ImplOf<SodiumSui>("libsodium",
                          "libsodium's public interface, which decodes and encodes points "
                          "in every addition"));
}

Scheme bch() {
    return with_implementations(
        {.id = "bch-ecmh",
         .summary = "Bitcoin Cash's multiset hash: a sum on secp256k1, with SHA-256",
         .family = "bch-ecmh",
         .source = "Tomas van der Wansem's multiset module in Bitcoin ABC's secp256k1",
         .security_bits = 128,
         .assumption = "Discrete logarithms on secp256k1, with SHA-256 as a random oracle",
         .caveats = {"Hashing to the curve takes variable time, so timing may reveal elements."},
         .properties = {{"deployed_by", "Bitcoin Cash"}, {"native_format", "hex"}}},
        ImplOf<Bch>("libsecp256k1", "libsecp256k1's public interface, which inverts once for each "
                                    "call that adds points"));
}

Plugin describe() {
    return {.name = "prime_ecmh",
            .schemes = {sui(), bch()},
            .libraries = {{"libsodium", sodium_version_string()},
                          {"libsecp256k1", MSB_SECP256K1_VERSION},
                          {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
