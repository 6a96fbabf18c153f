// A named curve of OpenSSL, prime or binary, as a Group for accumulator/asymmetric.hpp.
#pragma once

#include "accumulator/hash.hpp"

#include <openssl/ec.h>

namespace msb::ecc {

using accumulator::Bytes;
using accumulator::ByteSpan;
using accumulator::ByteView;

struct Curve {
    const char *id; ///< Its name in SEC 2
    int nid;
    size_t field_bytes;

    [[nodiscard]] size_t compressed_bytes() const { return 1 + field_bytes; }
    [[nodiscard]] size_t uncompressed_bytes() const { return 1 + 2 * field_bytes; }
};

class Group {
    struct Free {
        void operator()(EC_GROUP *group) const { EC_GROUP_free(group); }
        void operator()(EC_POINT *point) const { EC_POINT_free(point); }
        void operator()(BIGNUM *number) const { BN_free(number); }
        void operator()(BN_CTX *context) const { BN_CTX_free(context); }
    };
    template <class T> using Owned = std::unique_ptr<T, Free>;

  public:
    using Element = Owned<EC_POINT>;

    Group(const sdk::Params &params, const Curve &curve, const accumulator::HashKind &hash);

    [[nodiscard]] static Bytes public_parameters() { return {}; }
    [[nodiscard]] Element base() const;
    [[nodiscard]] Element copy(const Element &point) const;
    void raise_vartime(Element &point, ByteView scalar);
    void set_exponent(ByteView scalar) { read_scalar(scalar); }
    const Element &bare_call(const Element &point);
    void bare_hash(ByteView item, uint8_t *out) { hash_->digest(item, out); }
    [[nodiscard]] bool equal(const Element &a, const Element &b);

    [[nodiscard]] size_t exponent_bytes() const { return scalar_bytes_; }
    void exponent_of(ByteView item, ByteSpan out);
    [[nodiscard]] bool is_exponent(ByteView bytes);

    [[nodiscard]] size_t value_bytes() const { return curve_.compressed_bytes(); }
    void write_value(const Element &point, ByteSpan out);
    [[nodiscard]] Element read_value(ByteView bytes);

    /// Uncompressed, or a square root would be a large part of every `verify`.
    [[nodiscard]] size_t witness_bytes() const { return curve_.uncompressed_bytes(); }
    void write_witness(const Element &point, ByteSpan out);
    [[nodiscard]] bool read_witness(ByteView bytes, Element &point);

  private:
    void read_scalar(ByteView bytes);
    void write_point(const Element &point, point_conversion_form_t form, ByteSpan out);
    [[nodiscard]] bool read_point(ByteView bytes, Element &point);

    Curve curve_;
    size_t hash_bytes_;
    std::unique_ptr<accumulator::Hash> hash_;
    Owned<EC_GROUP> group_;
    Owned<BN_CTX> context_;
    Owned<BIGNUM> order_less_one_;
    size_t scalar_bytes_;
    Owned<BIGNUM> scalar_;
    Element product_;
};

} // namespace msb::ecc
