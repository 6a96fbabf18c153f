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

} // namespace

Expander::Expander(size_t bytes, std::optional<sdk::ByteView> key, Isa isa)
    : backend_(backend_for(isa)) {
    if (bytes == 0 || bytes > max_bytes) {
        throw sdk::BadInput("an element expands to between 1 and " + std::to_string(max_bytes) +
                            " bytes, not " + std::to_string(bytes));
    }
    if (key && (key->size() < 16 || key->size() > 32)) {
        throw sdk::BadInput("the key must have 16 to 32 bytes, not " + std::to_string(key->size()));
    }
    expand::prepare(plan_, bytes, key ? msb_bytes{key->data(), key->size()} : msb_bytes{});
}

} // namespace msb
