// The format of saved states, which docs/library.md defines.
#pragma once

#include "library/registry.hpp"

namespace msb {

/// Everything that decides which function a set computes.
struct Identity {
    std::string scheme;
    std::vector<std::string> params;
    Bytes key_fingerprint; ///< Empty without a key

    static Identity of(const Recipe &recipe);

    /// Throws UsageError, which says how `other` differs, unless the two may be mixed.
    void require_same(const Identity &other) const;
};

struct Saved {
    Identity identity;
    Bytes body; ///< What the plugin's `save` output

    /// No text starts with it, and it does not survive a change of line ends.
    static constexpr std::string_view signature = "\x89MSB\r\n\x1a\n";

    /// Throws UsageError.
    static Saved parse(std::span<const uint8_t> bytes);
    [[nodiscard]] Bytes bytes() const;
};

} // namespace msb
