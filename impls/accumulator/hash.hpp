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

    /// Sets the element for the two calls below. A hash overrides all three if it can save work
    /// around its compression function when only the counter changes.
    virtual void start_counting(ByteView element);
    /// The digest of the big-endian counter and then the element.
    virtual void counted_digest(uint32_t counter, uint8_t *out);
    /// Its first 8 bytes, big-endian.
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
    bool keyed = false; ///< Whether `make` reads the parameter `key`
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
    std::unique_ptr<Xof> (*make)(const sdk::Params &);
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
