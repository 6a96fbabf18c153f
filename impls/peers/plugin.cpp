// Other projects' own code, as further implementations of our schemes. See docs/schemes/lthash.md.
#include "peers/peer.hpp"

namespace {

using namespace msb::peers;
using namespace msb::sdk;

#ifdef MSB_PEERS_PROBLEM

constexpr const Table *solana = nullptr, *dalek = nullptr;

Impl implementation(const char *name, const char *summary, const Table *) {
    Impl impl;
    impl.name = name;
    impl.summary = summary;
    impl.unavailable = MSB_PEERS_PROBLEM;
    return impl;
}

#else

constexpr const Table *solana = &msb_peer_solana, *dalek = &msb_peer_dalek;

Impl implementation(const char *name, const char *summary, const Table *table) {
    return with_state_operations(ImplOf<Peer>(name, summary, table));
}

#endif

Scheme joining(const char *id, Impl impl) {
    return {.id = id, .kind = MSB_KIND_MULTISET_HASH, .impls = {std::move(impl)}};
}

Plugin describe() {
    return {.name = "peers",
            .schemes = {joining("solana-lthash",
                                implementation("peer-solana",
                                               "The validator's own crate, solana-lattice-hash",
                                               solana)),
                        joining("sui-ecmh",
                                implementation("peer-dalek", "The crates curve25519-dalek and sha2",
                                               dalek))},
#ifdef MSB_PEERS_VERSIONS
            .libraries = {MSB_PEERS_VERSIONS}
#endif
    };
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
