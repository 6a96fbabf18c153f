#include "fasthash/kernel.hpp"
#include "fasthash/software.hpp"

namespace msb::fasthash {
namespace {

using Block = SoftwareBlock;
using Hash = Kernel<Apart<Block, 1>>;

constexpr size_t aes_rounds = 10;
using RoundKeys = std::array<Block::Vec, aes_rounds + 1>;

RoundKeys expand_key(const uint8_t *key) {
    std::array<uint8_t, sizeof(RoundKeys)> bytes{};
    std::memcpy(bytes.data(), key, block_bytes);
    uint8_t constant = 1;
    for (size_t at = block_bytes; at < bytes.size(); at += block_bytes) {
        for (size_t i = 0; i < block_bytes; ++i) {
            const uint8_t fed = i < 4 ? sbox[bytes[at - 4 + (i + 1) % 4]] : bytes[at + i - 4];
            bytes[at + i] = bytes[at + i - block_bytes] ^ fed ^ (i == 0 ? constant : 0);
        }
        constant = twice(constant);
    }
    return std::bit_cast<RoundKeys>(bytes);
}

void stream(const uint8_t *key, uint64_t first, const uint8_t *in, uint8_t *out, size_t size) {
    const RoundKeys keys = expand_key(key);
    for (size_t at = 0; at < size; at += block_bytes) {
        Block::Vec x = Block::Vec{0, __builtin_bswap64(first + at / block_bytes)} ^ keys[0];
        for (size_t round = 1; round < aes_rounds; ++round) x = Block::round(x, keys[round]);
        x = Block::last_round(x, keys[aes_rounds]);
        if (size - at >= block_bytes) {
            Block::store(out + at, in == nullptr ? x : x ^ Block::load(in + at));
            continue;
        }
        uint8_t last[block_bytes];
        Block::store(last, x);
        for (size_t i = at; i < size; ++i) out[i] = last[i - at] ^ (in == nullptr ? 0 : in[i]);
    }
}

} // namespace

const Backend portable = {Hash::multiply, Hash::absorb, stream};

} // namespace msb::fasthash
