#include "prime_ecmh/sui_sodium.hpp"

#include "common/multiset.hpp"
#include "prime_ecmh/multiplicity.hpp"

#include <sodium.h>

#include <algorithm>

namespace msb::prime_ecmh {
namespace {

/// libsodium's scalar multiplication costs about this many of its additions, whatever the scalar.
constexpr uint64_t most_repeats = 4;

} // namespace

SodiumSui::SodiumSui(sdk::Host, const sdk::Params &) {
    static const bool ready = sodium_init() >= 0;
    if (!ready) throw std::runtime_error("libsodium could not start");
}

void SodiumSui::apply(const sdk::Call &call, bool remove) {
    for (size_t i = 0; i < call.count(); ++i) {
        const auto [negative, times] = Multiplicity(call.multiplicity(i), remove);
        if (times == 0) continue;
        uint8_t hash[crypto_hash_sha512_BYTES];
        crypto_hash_sha512(hash, call.item(i).data(), call.item(i).size());
        Point point;
        crypto_core_ristretto255_from_hash(point.data(), hash);
        if (times <= most_repeats) {
            for (uint64_t k = 0; k < times; ++k) add(point, negative);
            continue;
        }
        uint8_t scalar[crypto_core_ristretto255_SCALARBYTES] = {};
        for (size_t k = 0; k < 8; ++k) scalar[k] = static_cast<uint8_t>(times >> (8 * k));
        // The point is valid, so a failure means that the multiple is the identity.
        Point multiple;
        if (crypto_scalarmult_ristretto255(multiple.data(), scalar, point.data()) == 0) {
            add(multiple, negative);
        }
    }
}

void SodiumSui::add(Point point, bool negated) {
    const auto operation = negated ? crypto_core_ristretto255_sub : crypto_core_ristretto255_add;
    const Point before = sum_;
    if (operation(sum_.data(), before.data(), point.data()) != 0) {
        throw std::logic_error("libsodium refused a valid point");
    }
}

void SodiumSui::digest(const sdk::Call &call) const {
    crypto_hash_sha256(call.output(0, digest_bytes).data(), sum_.data(), sum_.size());
}

void SodiumSui::load(const sdk::Call &call) {
    const sdk::ByteView saved = sdk::only_item_of_size(call, state_bytes, "saved state");
    // libsodium 1.0.18 ignores the top bit, which RFC 9496 requires to be clear.
    if (saved.back() >> 7 != 0 || crypto_core_ristretto255_is_valid_point(saved.data()) != 1) {
        throw sdk::BadInput("the saved state is not the encoding of a ristretto255 element");
    }
    std::ranges::copy(saved, sum_.begin());
}

} // namespace msb::prime_ecmh
