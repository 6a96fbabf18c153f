// MuHash: the product of the elements' hashes modulo a prime.
#include "muhash/bitcoin/scheme.hpp"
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
    // From 8192 bits on, GMP's subquadratic products overtake OpenSSL's.
    const auto avx2 = modulus.bits < 8192 ? implementation<MixedRing> : implementation<GmpRing>;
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
    Scheme made{
        .id = "muhash-" + bits,
        .kind = MSB_KIND_MULTISET_HASH,
        .summary =
            "The product of the elements' BLAKE2b hashes modulo a prime of " + bits + " bits",
        .family = "muhash",
        .source = "Bellare and Micciancio's MuHash, as measured by Maitin-Shepard, Tibouchi and "
                  "Aranha, \"Elliptic Curve Multiset Hash\"",
        .security_bits = security_bits(modulus.bits),
        .assumption = "Discrete logarithms modulo the prime, with BLAKE2b as a random oracle",
        .caveats = {"Timing may reveal elements.",
                    "Not post-quantum: Shor's algorithm takes discrete logarithms."},
        .digest_bytes = modulus.bits / 8,
        .state_bytes = modulus.bits / 4,
        .impls = implementations(modulus)};
    switch (modulus.origin) {
    case Origin::rfc3526:
        made.properties = {{"modulus", "the safe prime of RFC 3526"}};
        break;
    case Origin::searched_safe_prime:
        made.properties = {{"modulus", "a safe prime from a deterministic search"}};
        break;
    case Origin::searched_prime:
        made.properties = {{"modulus", "a prime from a deterministic search, not a safe one"}};
        made.flags = MSB_SCHEME_TIMING_ONLY;
        made.caveats.insert(
            made.caveats.begin(),
            "For timing only: the modulus is not a safe prime, and p - 1 has not been "
            "factored. The security level is that of a safe prime of this size.");
        break;
    case Origin::bitcoin:
        throw std::logic_error("Bitcoin's prime has a scheme of its own");
    }
    if (modulus.matching_degree != 0) mark_reconstructed(made, modulus.matching_degree);
    add_common_caveats(made);
    return made;
}

Plugin describe() {
    Plugin plugin{
        .name = "muhash",
        .libraries = {{"GMP", gmp_version}, {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
    for (const Modulus &modulus : moduli()) plugin.schemes.push_back(scheme(modulus));
    plugin.schemes.push_back(bitcoin_scheme(security_bits(bitcoin_bits)));
    return plugin;
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
