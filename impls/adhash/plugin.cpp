// AdHash: the sum of the elements' hashes modulo a power of two.
#include "adhash/adhash.hpp"

#include <cmath>

namespace {

using namespace msb;
using namespace msb::adhash;
using namespace msb::sdk;

Impl implementation(const char *name, const char *summary, size_t bits, Hashing hashing, Isa isa) {
    Impl impl = with_multiset_operations(ImplOf<AdHash<>>(name, summary, bits, hashing, isa));
    impl.unavailable = cpu_lacks(isa);
    impl.constant_time =
        "Every operation, in the key, the elements' content and the state. Lengths "
        "and multiplicities are public";
    return impl;
}

Scheme scheme(size_t bits, unsigned matching_degree) {
    const std::string size = std::to_string(bits);
    Scheme made{
        .id = "adhash-" + size,
        .kind = MSB_KIND_MULTISET_HASH,
        .summary = "The sum of the elements' BLAKE2b hashes modulo 2^" + size,
        .family = "adhash",
        .source = "Bellare and Micciancio's AdHash, as measured by Maitin-Shepard, Tibouchi and "
                  "Aranha, \"Elliptic Curve Multiset Hash\"",
        .security_bits = std::floor(2 * std::sqrt(static_cast<double>(bits))),
        .assumption = "For sets only: Wagner's generalized birthday attack is the best, with "
                      "BLAKE2b as a random oracle",
        .caveats = {"For sets only: without a key, lattice reduction finds collisions between "
                    "multisets with large multiplicities."},
        .flags = MSB_SCHEME_SETS_ONLY,
        .digest_bytes = bits / 8,
        .state_bytes = bits / 8,
        .impls = {
#if defined(__x86_64__)
            implementation("avx512", "BLAKE2b in 8 lanes", bits, Hashing::lanes, Isa::avx512),
            implementation("avx2", "BLAKE2b in 4 lanes", bits, Hashing::lanes, Isa::avx2),
#endif
            implementation("portable",
                           "As in the ECMH paper: one BLAKE2b call after another, each as fast as "
                           "the CPU allows",
                           bits, Hashing::serial, best_isa())}};
    mark_reconstructed(made, matching_degree);
    add_common_caveats(made);
    return made;
}

Plugin describe() {
    return {.name = "adhash",
            .schemes = {scheme(1664, 163), scheme(2368, 193), scheme(3456, 233), scheme(3584, 239),
                        scheme(4096, 254), scheme(5056, 283), scheme(10496, 409),
                        scheme(20416, 571)}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
