// The wrapping of every accumulator's saved state: a version byte, the body, and a checksum.
#pragma once

#include "accumulator/bytes.hpp"

#include <array>

namespace msb::accumulator {

/// Checking that a value fits its members would cost as much as building it, so `load` relies on a
/// checksum. It catches damage, and states of other schemes or parameters. It stops no forger.
class Envelope {
  public:
    Envelope(std::string_view scheme_id, ByteView public_parameters);

    /// Output 0 of the call, with room for the body.
    [[nodiscard]] static ByteSpan reserve(const sdk::Call &call, size_t body_bytes);
    /// Completes the output around the body that `reserve` returned.
    void seal(ByteSpan body) const;
    /// The body. Throws BadInput.
    [[nodiscard]] ByteView open(ByteView saved) const;

  private:
    using Checksum = std::array<uint8_t, 32>;
    [[nodiscard]] Checksum checksum(ByteView body) const;

    Bytes context_;
};

} // namespace msb::accumulator
