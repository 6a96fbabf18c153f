// OpenSSL 3 deprecates SHA256_Init and its kin, but its other interface allocates for every hash.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "prime_ecmh/bch.hpp"

#include "common/multiset.hpp"
#include "prime_ecmh/multiplicity.hpp"

#include <openssl/sha.h>

#include <algorithm>
#include <array>

namespace msb::prime_ecmh {
namespace {

/// Up to here, listing a point again and again is cheaper than multiplying it.
constexpr uint64_t most_repeats = 16;

void require(int succeeded) {
    if (succeeded != 1) throw std::logic_error("libsecp256k1 refused a valid point");
}

void sha256(uint8_t *out, sdk::ByteView message) {
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, message.data(), message.size());
    SHA256_Final(out, &context);
}

/// The element's point, which has an even y, or its negative.
secp256k1_pubkey point_of_vartime(sdk::ByteView element, bool negated) {
    std::array<uint8_t, 8 + 32> trial{};
    sha256(&trial[8], element);
    std::array<uint8_t, 33> compressed{};
    compressed[0] = negated ? SECP256K1_TAG_PUBKEY_ODD : SECP256K1_TAG_PUBKEY_EVEN;
    for (uint64_t counter = 0;; ++counter) {
        for (size_t k = 0; k < 8; ++k) trial[k] = static_cast<uint8_t>(counter >> (8 * k));
        sha256(&compressed[1], trial);
        // The parser refuses just what the scheme skips: an x that is too large or has no y.
        secp256k1_pubkey point;
        if (secp256k1_ec_pubkey_parse(secp256k1_context_static, &point, compressed.data(),
                                      compressed.size()) == 1) {
            return point;
        }
    }
}

/// `times` is not 0, and is below the group's prime order, so the multiple is finite.
void multiply_vartime(secp256k1_pubkey &point, uint64_t times) {
    uint8_t scalar[32] = {};
    for (size_t k = 0; k < 8; ++k) scalar[31 - k] = static_cast<uint8_t>(times >> (8 * k));
    require(secp256k1_ec_pubkey_tweak_mul(secp256k1_context_static, &point, scalar));
}

/// Gathers terms, so that many share the inversion with which each call of the library ends.
class Sum {
  public:
    explicit Sum(const Bch::Point &start) {
        if (start) add(*start);
    }

    void add(const secp256k1_pubkey &point) {
        if (count_ == capacity) collapse();
        terms_[count_++] = point;
    }

    Bch::Point total() {
        if (count_ > 1) collapse();
        return count_ == 0 ? Bch::Point() : terms_[0];
    }

  private:
    static constexpr size_t capacity = 256;

    void collapse() {
        std::array<const secp256k1_pubkey *, capacity> pointers;
        for (size_t i = 0; i < count_; ++i) pointers[i] = &terms_[i];
        // The library clears its output first, so that cannot be a term. It copes with partial sums
        // at infinity, and fails only if the whole sum is there.
        secp256k1_pubkey sum;
        count_ =
            secp256k1_ec_pubkey_combine(secp256k1_context_static, &sum, pointers.data(), count_);
        terms_[0] = sum;
    }

    std::array<secp256k1_pubkey, capacity> terms_;
    size_t count_ = 0;
};

template <size_t Size> std::array<uint8_t, Size> serialized(const secp256k1_pubkey &point) {
    std::array<uint8_t, Size> bytes{};
    size_t size = Size;
    require(secp256k1_ec_pubkey_serialize(secp256k1_context_static, bytes.data(), &size, &point,
                                          Size == 33 ? SECP256K1_EC_COMPRESSED
                                                     : SECP256K1_EC_UNCOMPRESSED));
    return bytes;
}

} // namespace

Bch::Bch(sdk::Host, const sdk::Params &) {
    [[maybe_unused]] static const bool tested = (secp256k1_selftest(), true);
}

void Bch::apply_vartime(const sdk::Call &call, size_t first, size_t last, bool remove) {
    Sum sum(sum_);
    for (size_t i = first; i < last; ++i) {
        const auto [negative, times] = Multiplicity(call.multiplicity(i), remove);
        if (times == 0) continue;
        secp256k1_pubkey point = point_of_vartime(call.item(i), negative);
        if (times <= most_repeats) {
            for (uint64_t k = 0; k < times; ++k) sum.add(point);
        } else {
            multiply_vartime(point, times);
            sum.add(point);
        }
    }
    sum_ = sum.total();
}

void Bch::add(Point point, bool negated) {
    if (!point) return;
    if (negated) require(secp256k1_ec_pubkey_negate(secp256k1_context_static, &*point));
    Sum sum(sum_);
    sum.add(*point);
    sum_ = sum.total();
}

void Bch::digest(const sdk::Call &call) const {
    const std::span<uint8_t> out = call.output(0, digest_bytes);
    if (sum_) {
        const auto tag_x_y = serialized<65>(*sum_);
        sha256(out.data(), sdk::ByteView(tag_x_y).subspan(1));
    } else {
        std::ranges::fill(out, 0);
    }
}

void Bch::save(const sdk::Call &call) const {
    call.write(0, sum_ ? serialized<state_bytes>(*sum_) : std::array<uint8_t, state_bytes>{});
}

void Bch::load(const sdk::Call &call) {
    const sdk::ByteView saved = sdk::only_item_of_size(call, state_bytes, "saved state");
    if (std::ranges::all_of(saved, [](uint8_t byte) { return byte == 0; })) return sum_.reset();
    secp256k1_pubkey point;
    if (secp256k1_ec_pubkey_parse(secp256k1_context_static, &point, saved.data(), saved.size()) !=
        1) {
        throw sdk::BadInput(
            "the saved state is neither a compressed secp256k1 point nor all zeros");
    }
    sum_ = point;
}

} // namespace msb::prime_ecmh
