#include "fasthash/fasthash.hpp"

// Only the low-level interface has SHA-256's compression function.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace msb::fasthash {
namespace {

/// Less than this is done sooner than it is handed to another thread.
constexpr size_t least_part_bytes = 2 * segment_bytes;

/// Cuts bytes into nearly equal parts, at multiples of a segment.
class Split {
  public:
    Split(size_t size, size_t threads)
        : size_(size), parts_(std::clamp<size_t>(size / least_part_bytes, 1, threads)) {}

    [[nodiscard]] size_t parts() const { return parts_; }
    [[nodiscard]] size_t start(size_t part) const {
        if (part == 0) return 0;
        return part == parts_ ? size_ : size_ / segment_bytes * part / parts_ * segment_bytes;
    }
    [[nodiscard]] size_t size(size_t part) const { return start(part + 1) - start(part); }

  private:
    size_t size_, parts_;
};

template <class Word> void store_big_endian(uint8_t *out, Word word) {
    for (size_t i = 0; i < sizeof word; ++i) out[i] = word >> 8 * (sizeof word - 1 - i);
}

} // namespace

const KeyBytes &default_key() {
    static const KeyBytes key = [] {
        constexpr std::string_view seed = "fasthash";
        const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                              EVP_MD_CTX_free);
        KeyBytes bytes;
        if (!context || EVP_DigestInit_ex(context.get(), EVP_shake128(), nullptr) != 1 ||
            EVP_DigestUpdate(context.get(), seed.data(), seed.size()) != 1 ||
            EVP_DigestFinalXOF(context.get(), bytes.data(), bytes.size()) != 1) {
            throw std::runtime_error("OpenSSL's SHAKE128 failed");
        }
        return bytes;
    }();
    return key;
}

FastHash::FastHash(const Backend &backend, std::span<const uint8_t, key_bytes> key, size_t threads,
                   std::span<const int32_t> cpus)
    : backend_(backend), partials_(threads), pool_(threads, cpus) {
    const auto pair_at = [&](size_t block) {
        Pair pair;
        std::memcpy(pair.bytes, &key[block * block_bytes], block_bytes);
        std::memcpy(pair.bytes + block_bytes, &key[copy_key_bytes + block * block_bytes],
                    block_bytes);
        return pair;
    };
    for (size_t i = 0; i < levels * tree_rounds; ++i) {
        key_.tree[i / tree_rounds][i % tree_rounds] = pair_at(i);
    }
    const Pair point = pair_at(levels * tree_rounds);
    key_.powers[0] = {};
    key_.powers[0].bytes[0] = key_.powers[0].bytes[block_bytes] = 1;
    for (size_t i = 1; i <= segment_chunks; ++i) {
        key_.powers[i] = backend.multiply(key_.powers[i - 1], point);
    }
    std::ranges::copy(key.last<block_bytes>(), outer_key_.begin());
}

void FastHash::hash(Bytes message, std::span<uint8_t> out, const uint8_t *onto) {
    const auto key = stream_key(universal_hash(message), out.size());
    const Split split(out.size(), pool_.threads());
    pool_.run(split.parts(), [&](size_t part) {
        const size_t at = split.start(part);
        backend_.stream(key.data(), at / block_bytes, onto == nullptr ? nullptr : onto + at,
                        out.data() + at, split.size(part));
    });
}

Pair FastHash::universal_hash(Bytes message) {
    const Split split(message.size(), pool_.threads());
    const size_t last = split.parts() - 1;
    pool_.run(split.parts(), [&](size_t part) {
        partials_[part] = backend_.absorb(key_, message.data() + split.start(part),
                                          split.size(part), part == last);
    });
    Pair sum = partials_[last].sum;
    for (size_t part = last; part-- > 0;) {
        sum = backend_.multiply(sum, partials_[part].power);
        for (size_t i = 0; i < sizeof sum; ++i) sum.bytes[i] ^= partials_[part].sum.bytes[i];
    }
    return sum;
}

std::array<uint8_t, block_bytes> FastHash::stream_key(const Pair &condensed,
                                                      size_t output_bytes) const {
    uint8_t block[SHA256_CBLOCK] = {};
    std::memcpy(block, outer_key_.data(), block_bytes);
    std::memcpy(block + block_bytes, condensed.bytes, sizeof condensed);
    store_big_endian(block + sizeof block - sizeof(uint64_t), uint64_t{8} * output_bytes);
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Transform(&context, block);
    std::array<uint8_t, block_bytes> key;
    for (size_t i = 0; i < 4; ++i) store_big_endian(&key[4 * i], context.h[i]);
    return key;
}

} // namespace msb::fasthash
