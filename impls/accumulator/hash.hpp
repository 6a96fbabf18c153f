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

/// An extendable-output function: a shorter output is the start of a longer one.
class Xof {
  public:
    virtual ~Xof() = default;
    virtual void expand(ByteView message, ByteSpan out) = 0;
};

/// One implementation of one SHAKE function.
struct XofKind {
    const char *id;
    const char *name;
    unsigned security_bits;
    std::unique_ptr<Xof> (*make)();
};

/// The key of HMAC when the parameter `key` is not given. It is public, so it hides nothing.
inline constexpr std::string_view default_hmac_key = "msetbench public key";

extern const HashKind openssl_sha1;
extern const HashKind openssl_hmac_sha1;
extern const HashKind openssl_sha256;
extern const HashKind openssl_sha3; ///< SHA3-256

extern const XofKind openssl_shake128;
extern const XofKind openssl_shake256;

} // namespace msb::accumulator
