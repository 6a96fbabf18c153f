// The hash that an accumulator applies to its elements.
#pragma once

#include "accumulator/bytes.hpp"

namespace msb::accumulator {

/// Each state owns one, so it may keep a key or a library's context between calls.
class Hash {
  public:
    static constexpr size_t max_bytes = 64;

    virtual ~Hash() = default;
    /// Writes HashKind::bytes bytes.
    virtual void digest(ByteView message, uint8_t *out) = 0;

    /// Sets the element for `counted_word`. A hash overrides both if it can save work around its
    /// compression function when only the counter changes.
    virtual void start_counting(ByteView element);
    /// The first 8 bytes of the digest of the counter and then the element. All is big-endian.
    virtual uint64_t counted_word(uint32_t counter);

  protected:
    Bytes counted_; ///< Room for the counter, then the element
};

/// One implementation of one hash function.
struct HashKind {
    const char *id;   ///< As scheme ids spell it
    const char *name; ///< As prose spells it
    size_t bytes;
    std::unique_ptr<Hash> (*make)(const sdk::Params &);
};

extern const HashKind openssl_sha256;

} // namespace msb::accumulator
