// MuHash: the product of the elements' hashes modulo a prime.
#include "muhash/gmp_ring.hpp"
#include "muhash/muhash.hpp"
#include "muhash/openssl_ring.hpp"
#if defined(__x86_64__)
#include "muhash/ifma_ring.hpp"
#endif

#include <gmp.h>
#include <openssl/crypto.h>

#include <cmath>

namespace {

using namespace msb;
using namespace msb::muhash;
using namespace msb::sdk;

template <class Ring>
Impl implementation(const char *name, const std::string &summary, const Modulus &modulus, Isa isa,
                    LaneKernelsFor lanes = nullptr, std::initializer_list<Feature> more = {}) {
    Impl impl = with_multiset_operations(ImplOf<MuHash<Ring>>(name, summary, &modulus, isa, lanes));
    impl.unavailable = cpu_lacks(isa, more);
    return impl;
}

std::vector<Impl> implementations(const Modulus &modulus) {
    std::vector<Impl> impls;
#if defined(__x86_64__)
    impls.push_back(implementation<IfmaRing>(
        "avx512", "Montgomery multiplication on AVX-512 IFMA, and BLAKE2b in 8 lanes", modulus,
        Isa::avx512, ifma_lanes, {Feature::avx512ifma}));
    const auto avx2 = modulus.bits <= 8192 ? implementation<MixedRing> : implementation<GmpRing>;
    impls.push_back(avx2("avx2", "BLAKE2b in 4 lanes, and in a batch Montgomery multiplication too",
                         modulus, Isa::avx2, avx2_lanes, {}));
#endif
    impls.push_back(implementation<GmpRing>(
        "gmp", "Montgomery multiplication on GMP, and one BLAKE2b call after another", modulus,
        best_isa()));
    impls.push_back(implementation<OpensslRing>(
        "openssl",
        "As in the ECMH paper: OpenSSL's Montgomery multiplication, and one BLAKE2b call after "
        "another",
        modulus, best_isa()));
    return impls;
}

/// The asymptotic cost of the number field sieve, less the 14 bits that put 128 at 3248 bits.
double security_bits(size_t bits) {
    const double ln_p = static_cast<double>(bits) * std::log(2.0);
    const double ln_cost = std::cbrt(64.0 / 9 * ln_p * std::pow(std::log(ln_p), 2));
    return std::floor(ln_cost / std::log(2.0) - 14);
}

Scheme scheme(const Modulus &modulus) {
    const std::string bits = std::to_string(modulus.bits);
    return {.id = "muhash-" + bits,
            .kind = MSB_KIND_MULTISET_HASH,
            .summary =
                "The product of the elements' BLAKE2b hashes modulo a prime of " + bits + " bits",
            .family = "muhash",
            .source =
                "Bellare and Micciancio's MuHash, as measured by Maitin-Shepard, Tibouchi and "
                "Aranha, \"Elliptic Curve Multiset Hash\"",
            .security_bits = security_bits(modulus.bits),
            .assumption = "Discrete logarithms modulo the prime, with BLAKE2b as a random oracle",
            .caveats = {"Without a key, one collision gives any number of second preimages",
                        "Removing an absent element is allowed and is not detected",
                        "Not constant-time"},
            .digest_bytes = modulus.bits / 8,
            .state_bytes = modulus.bits / 4,
            .properties = {{"modulus", "The safe prime of RFC 3526"}},
            .impls = implementations(modulus)};
}

Plugin describe() {
    Plugin plugin{
        .name = "muhash",
        .libraries = {{"GMP", gmp_version}, {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
    for (const Modulus &modulus : moduli()) plugin.schemes.push_back(scheme(modulus));
    return plugin;
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
