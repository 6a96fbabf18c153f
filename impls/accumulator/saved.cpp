#include "accumulator/saved.hpp"

#include "accumulator/hash.hpp"

#include <algorithm>

namespace msb::accumulator {
namespace {

constexpr uint8_t version = 1;
constexpr size_t overhead = 1 + 32;

} // namespace

Envelope::Envelope(std::string_view scheme_id, ByteView public_parameters)
    : context_(scheme_id.size() + 1 + public_parameters.size()) {
    std::ranges::copy(bytes_of(scheme_id), context_.data());
    std::ranges::copy(public_parameters, context_.data() + scheme_id.size() + 1);
}

Envelope::Checksum Envelope::checksum(ByteView body) const {
    const auto hash = openssl_sha256.make({});
    std::array<uint8_t, 2 * sizeof(Checksum)> both{};
    hash->digest(context_, both.data());
    hash->digest(body, both.data() + sizeof(Checksum));
    Checksum sum{};
    hash->digest(both, sum.data());
    return sum;
}

ByteSpan Envelope::reserve(const sdk::Call &call, size_t body_bytes) {
    const ByteSpan out = call.output(0, body_bytes + overhead);
    out[0] = version;
    return out.subspan(1, body_bytes);
}

void Envelope::seal(ByteSpan body) const {
    std::ranges::copy(checksum(body), body.data() + body.size());
}

ByteView Envelope::open(ByteView saved) const {
    if (saved.size() < overhead) throw sdk::BadInput("the saved state is too short");
    if (saved[0] != version) {
        throw sdk::BadInput("the saved state has the unknown version " + std::to_string(saved[0]));
    }
    const ByteView body = saved.subspan(1, saved.size() - overhead);
    if (!std::ranges::equal(checksum(body), saved.last(sizeof(Checksum)))) {
        throw sdk::BadInput("the saved state has a wrong checksum: it is damaged, or belongs to "
                            "another scheme or other parameters");
    }
    return body;
}

} // namespace msb::accumulator
