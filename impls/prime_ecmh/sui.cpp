#include "prime_ecmh/sui.hpp"

#include "common/multiset.hpp"
#include "prime_ecmh/multiplicity.hpp"

// Unlike EVP, OpenSSL's plain functions allocate nothing for each element.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <algorithm>
#include <array>

namespace msb::prime_ecmh {
namespace {

using Encoding = std::array<uint8_t, Sui::state_bytes>;

ristretto::Uniform sha512(sdk::ByteView element) {
    ristretto::Uniform hash;
    SHA512_CTX context;
    SHA512_Init(&context);
    SHA512_Update(&context, element.data(), element.size());
    SHA512_Final(reinterpret_cast<uint8_t *>(&hash), &context);
    return hash;
}

} // namespace

void Sui::apply(const sdk::Call &call, bool remove, size_t together) {
    ristretto::Uniform hashes[ristretto::most_derived];
    ristretto::Point points[ristretto::most_derived];
    for (size_t first = 0; first < call.count(); first += together) {
        const size_t count = std::min(together, call.count() - first);
        for (size_t i = 0; i < count; ++i) hashes[i] = sha512(call.item(first + i));
        ristretto::derive(hashes, count, powers_, points);
        for (size_t i = 0; i < count; ++i) {
            const auto [negative, magnitude] = Multiplicity(call.multiplicity(first + i), remove);
            if (magnitude != 1) points[i] = times(points[i], magnitude);
            sum_ = sum_ + (negative ? -points[i] : points[i]);
        }
    }
}

void Sui::digest(const sdk::Call &call) const {
    const std::span<uint8_t> out = call.output(0, digest_bytes);
    const Words saved = ristretto::encode(sum_);
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, &saved, sizeof saved);
    SHA256_Final(out.data(), &context);
}

void Sui::save(const sdk::Call &call) const {
    call.write(0, std::bit_cast<Encoding>(ristretto::encode(sum_)));
}

void Sui::load(const sdk::Call &call) {
    Words saved;
    std::memcpy(&saved, sdk::only_item_of_size(call, state_bytes, "saved state").data(),
                state_bytes);
    const std::optional<ristretto::Point> point = ristretto::decode(saved);
    if (!point)
        throw sdk::BadInput("the saved state is not the encoding of a ristretto255 element");
    sum_ = *point;
}

} // namespace msb::prime_ecmh
