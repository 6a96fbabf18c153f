#include "common/expand/single.hpp"

namespace msb::expand {
namespace {

using Small = ScalarEngine<Blake2s>;
using Big = ScalarEngine<Blake2b>;

template <class Engine>
void start(typename Engine::Word *h, msb_bytes key, typename Engine::Word second_word,
           uint8_t *empty) {
    using Hash = typename Engine::Hash;
    std::memcpy(h, Hash::iv, sizeof Hash::iv);
    // The parameter block: depth 1, fan-out 1, and the two lengths.
    h[0] ^= 0x01010000 | key.size << 8 | Hash::digest_bytes;
    h[1] ^= second_word;
    if (key.size == 0) return;
    typename Engine::Word alone[8];
    std::memcpy(alone, h, sizeof alone);
    Engine::absorb(alone, key, Hash::block_bytes, true);
    std::memcpy(empty, alone, sizeof alone);
    Engine::absorb(h, key, Hash::block_bytes, false);
}

constexpr auto one = expand_one_serially<Small, Big>;

void sliced(const Plan &plan, const msb_bytes *items, size_t count, uint64_t *out, size_t stride) {
    uint64_t words[256 * 8];
    words[plan.words - 1] = 0;
    for (size_t i = 0; i < count; ++i) {
        one(plan, items[i], reinterpret_cast<uint8_t *>(words));
        for (size_t w = 0; w < plan.words; ++w) out[w * stride + i] = words[w];
    }
}

} // namespace

const Backend portable = {one, one, sliced};

void prepare(Plan &plan, size_t bytes, msb_bytes key, uint32_t xof_bytes) {
    plan.bytes = bytes;
    plan.words = (bytes + 7) / 8;
    plan.keyed = key.size != 0;
    if (bytes <= Blake2s::digest_bytes) {
        start<Small>(plan.start32, key, 0, plan.empty);
    } else {
        start<Big>(plan.start64, key, uint64_t{xof_bytes} << 32, plan.empty);
    }
}

} // namespace msb::expand
