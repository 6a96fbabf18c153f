// The elliptic curve multiset hashes that Sui and Bitcoin Cash define, both over prime fields.
#include "common/multiset.hpp"
#include "prime_ecmh/bch.hpp"
#include "prime_ecmh/sui.hpp"

#include <openssl/crypto.h>
#include <sodium/version.h>

namespace {

using namespace msb::prime_ecmh;
using namespace msb::sdk;

/// Completes a scheme. Its digest is a hash of the state, so there is no `decode`.
template <class State> Scheme with_implementation(Scheme scheme, ImplOf<State> impl) {
    scheme.kind = MSB_KIND_MULTISET_HASH;
    scheme.digest_bytes = State::digest_bytes;
    scheme.state_bytes = State::state_bytes;
    scheme.impls = {with_state_operations(std::move(impl))};
    add_common_caveats(scheme);
    return scheme;
}

Scheme sui() {
    return with_implementation(
        {.id = "sui-ecmh",
         .summary = "Sui's hash of its live objects: a sum in ristretto255, with SHA-512",
         .family = "sui-ecmh",
         .source = "EllipticCurveMultisetHash in Mysten Labs' fastcrypto, on RFC 9496",
         .security_bits = 126,
         .assumption = "Discrete logarithms in ristretto255, with SHA-512 as a random oracle",
         .properties = {{"deployed_by", "Sui"}, {"native_format", "base58"}}},
        ImplOf<Sui>("libsodium", "libsodium's public interface, which decodes and encodes points "
                                 "in every addition"));
}

Scheme bch() {
    return with_implementation(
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
