// BLAKE3 from its authors' crate, as a baseline. See docs/schemes/baselines.md.
#include "common/describe.hpp"

/// Writes 32 bytes. A panic comes back as MSB_FAILED.
extern "C" msb_status msb_peer_blake3(const uint8_t *data, size_t size, uint8_t *out);

namespace {

using namespace msb::sdk;

constexpr size_t digest_bytes = 32;

struct Blake3 {
    Blake3(Host, const Params &) {}

    static void hash(Blake3 &, const Call &call);
};

Plugin describe() {
    ImplOf<Blake3> impl("official", "The crate blake3, on one thread");
    Plugin plugin{.name = "blake3"};
#ifdef MSB_PEERS_PROBLEM
    impl.unavailable = MSB_PEERS_PROBLEM;
#else
    plugin.libraries = {{"blake3", MSB_BLAKE3_VERSION}};
#endif
    plugin.schemes = {{.id = "blake3",
                       .kind = MSB_KIND_FUNCTION,
                       .summary = "BLAKE3 with 256 bits of output",
                       .family = "baseline",
                       .source = "O'Connor, Aumasson, Neves and Wilcox-O'Hearn, BLAKE3: one "
                                 "function, fast everywhere",
                       .security_bits = 128,
                       .assumption = "Collision resistance of the hash",
                       .digest_bytes = digest_bytes,
                       .impls = {impl.operation<&Blake3::hash>("hash")}}};
    return plugin;
}

#ifdef MSB_PEERS_PROBLEM
void Blake3::hash(Blake3 &, const Call &) { throw std::runtime_error(MSB_PEERS_PROBLEM); }
#else
void Blake3::hash(Blake3 &, const Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        const ByteView item = call.item(i);
        if (msb_peer_blake3(item.data(), item.size(), call.output(i, digest_bytes).data()) !=
            MSB_OK) {
            throw std::runtime_error("the crate blake3 panicked");
        }
    }
}
#endif

} // namespace

const msb_plugin *msetbench_plugin_v1() { return publish(describe); }
