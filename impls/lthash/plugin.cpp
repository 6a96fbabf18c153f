// LtHash as Solana and Meta deploy it: the counter-wise sum of the elements' long hashes.
#include "lthash/states.hpp"

namespace {

using namespace msb;
using namespace msb::lthash;
using namespace msb::sdk;

struct Variant {
    const char *name;
    Isa isa;
    const Backend *backend;
    const char *blake3, *blake2xb;
};

constexpr Variant variants[] = {
#if defined(__x86_64__)
    {"avx512", Isa::avx512, &avx512, "BLAKE3 in 2 x 16 lanes", "BLAKE2Xb in 2 x 8 lanes"},
    {"avx2", Isa::avx2, &avx2, "BLAKE3 in 8 lanes", "BLAKE2Xb in 4 lanes"},
#endif
    {"portable", Isa::portable, &portable, "BLAKE3 in 4 lanes, on SSE2 or NEON",
     "BLAKE2Xb in scalar code"}};

void add_implementation(Scheme &scheme, Impl impl, Isa isa) {
    impl.unavailable = cpu_lacks(isa);
    impl.constant_time = "Every operation, in any key, the elements' content and a valid state. "
                         "Lengths and multiplicities are public";
    scheme.impls.push_back(std::move(impl));
}

/// What all the schemes share. `hash` is the element hash.
Scheme lattice(std::string id, Format format, const std::string &hash, const char *deployer) {
    const auto bits = static_cast<unsigned>(format.counter);
    const std::string size = std::to_string(bits);
    const size_t counters = format.bytes / 8 * (64 / bits);
    return {
        .id = std::move(id),
        .kind = MSB_KIND_MULTISET_HASH,
        .summary = deployer + ("'s LtHash: the sum of the elements' " + hash) + " outputs, as " +
                   std::to_string(counters) + " counters of " + size + " bits",
        .family = "lthash",
        .source = "Lewi, Kim, Maykov and Weis, \"Securing Update Propagation with Homomorphic "
                  "Hashing\"",
        .assumption =
            "For sets: the short integer solution problem, with " + hash + " as a random oracle",
        .caveats = {"Multiplicities count modulo 2^" + size + ": " +
                        std::to_string(uint64_t{1} << bits) + " copies of an element cancel.",
                    "The security level is stated for sets. Large multiplicities make collisions "
                    "easier to find.",
                    "Removing an absent element is allowed and cannot be detected."},
        .flags = MSB_SCHEME_SETS_ONLY,
        .digest_bytes = format.bytes,
        .state_bytes = format.bytes,
        .properties = {{"multiplicity_bits", size}, {"deployed_by", deployer}}};
}

Scheme solana() {
    Scheme made = lattice("solana-lthash", {Counter::bits16, solana_bytes}, "BLAKE3", "Solana");
    made.source = "Prumo, Cesena, Siegel and Kim, SIMD-0215, \"Homomorphic Hashing of Account "
                  "State\", after " +
                  made.source;
    made.security_bits = 128;
    made.assumption += ", and collision resistance of the BLAKE3 checksum";
    made.digest_bytes = checksum_bytes;
    made.properties.emplace_back("native_format", "base58");
    for (const Variant &each : variants) {
        add_implementation(
            made, with_state_operations(ImplOf<Solana>(each.name, each.blake3, each.backend)),
            each.isa);
    }
    return made;
}

Scheme folly(Format format) {
    const std::string bits = std::to_string(static_cast<unsigned>(format.counter));
    Scheme made = lattice("folly-lthash" + bits, format, "BLAKE2Xb", "Meta");
    // The paper's lower bound. folly calls the wider two stronger, and gives them no figure.
    made.security_bits = 200;
    for (const Variant &each : variants) {
        add_implementation(made,
                           with_state_operations(ImplOf<Folly>(each.name, each.blake2xb, format,
                                                               each.backend, each.isa))
                               .operation<&Folly::decode>("decode")
                               .param("key", MSB_PARAM_BYTES,
                                      "A secret key of 16 to 64 bytes for BLAKE2Xb",
                                      "000102030405060708090a0b0c0d0e0f"),
                           each.isa);
    }
    return made;
}

Plugin describe() {
    return {.name = "lthash",
            .schemes = {solana(), folly({Counter::bits16, 2048}), folly({Counter::bits20, 2688}),
                        folly({Counter::bits32, 4096})}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
