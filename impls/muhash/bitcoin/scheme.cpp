#include "muhash/bitcoin/scheme.hpp"

#include "muhash/bitcoin/folding_ring.hpp"
#include "muhash/bitcoin/state.hpp"
#if defined(__x86_64__)
#include "muhash/ifma_ring.hpp"
#endif

namespace msb::muhash {
namespace {

/// The digest is a hash of the product, so there is no `decode`.
template <class Ring>
sdk::Impl implementation(const char *name, const char *summary, Isa isa,
                         LaneKernelsFor lanes = nullptr, std::initializer_list<Feature> more = {}) {
    sdk::Impl impl =
        sdk::with_state_operations(sdk::ImplOf<BitcoinMuHash<Ring>>(name, summary, isa, lanes));
    impl.unavailable = cpu_lacks(isa, more);
    return impl;
}

} // namespace

sdk::Scheme bitcoin_scheme(double security_bits) {
    sdk::Scheme made{
        .id = "bitcoin-muhash3072",
        .kind = MSB_KIND_MULTISET_HASH,
        .summary = "Bitcoin Core's hash of the UTXO set: a product of ChaCha20 streams modulo "
                   "2^3072 - 1103717",
        .family = "bitcoin-muhash",
        .source = "MuHash3072 in Bitcoin Core, after Bellare and Micciancio's MuHash",
        .security_bits = security_bits,
        .assumption = "Discrete logarithms modulo the prime, with SHA-256 and ChaCha20 together as "
                      "a random oracle",
        .caveats = {"The saved state is not canonical: equal multisets can save different bytes.",
                    "Bitcoin Core shows the digest with its bytes reversed.",
                    "The stated security is that of a prime with no special form. The special "
                    "number field sieve may lower it.",
                    "Timing may reveal elements."},
        .digest_bytes = Sha256().size(),
        .state_bytes = bitcoin_bits / 4,
        .properties = {{"deployed_by", "Bitcoin Core"}, {"native_format", "reversed-hex"}}};
#if defined(__x86_64__)
    made.impls = {
        implementation<IfmaRing>("avx512",
                                 "Multiplication on AVX-512 IFMA, and ChaCha20 in 16 lanes",
                                 Isa::avx512, ifma_bitcoin_lanes, {Feature::avx512ifma}),
        implementation<FoldingRing<avx2_bitcoin_product>>(
            "avx2", "Multiplication in 4 lanes, and ChaCha20 in 8", Isa::avx2, avx2_bitcoin_lanes)};
#endif
    made.impls.push_back(implementation<FoldingRing<gmp_bitcoin_product>>(
        "gmp", "GMP's multiplication, one element after another", best_isa()));
    made.caveats.emplace_back("Not post-quantum: Shor's algorithm takes discrete logarithms.");
    sdk::add_common_caveats(made);
    return made;
}

} // namespace msb::muhash
