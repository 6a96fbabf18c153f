#include "common/expand.hpp"

namespace msb {
namespace {

const expand::Backend *backend_for(Isa isa) {
    if (!cpu_has(isa)) throw std::runtime_error("the element hash " + cpu_lacks(isa));
#if defined(__x86_64__)
    if (isa == Isa::avx512) return &expand::avx512;
    if (isa == Isa::avx2) return &expand::avx2;
    if (isa == Isa::sse41) return &expand::sse41;
#endif
    return &expand::portable;
}

msb_bytes checked_key(std::optional<sdk::ByteView> key, size_t longest) {
    if (!key) return {};
    if (key->size() < 16 || key->size() > longest) {
        throw sdk::BadInput("the key must have 16 to " + std::to_string(longest) + " bytes, not " +
                            std::to_string(key->size()));
    }
    return {key->data(), key->size()};
}

} // namespace

Expander::Expander(size_t bytes, std::optional<sdk::ByteView> key, Isa isa)
    : backend_(backend_for(isa)) {
    if (bytes == 0 || bytes > max_bytes) {
        throw sdk::BadInput("an element expands to between 1 and " + std::to_string(max_bytes) +
                            " bytes, not " + std::to_string(bytes));
    }
    expand::prepare(plan_, bytes, checked_key(key, 32));
}

Expander Expander::blake2xb_root(uint32_t xof_bytes, std::optional<sdk::ByteView> key, Isa isa) {
    Expander root(64, std::nullopt, isa);
    expand::prepare(root.plan_, root.bytes(), checked_key(key, 64), xof_bytes);
    return root;
}

} // namespace msb
