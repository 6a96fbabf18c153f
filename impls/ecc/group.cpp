#include "ecc/group.hpp"

#include <openssl/err.h>

#include <array>

namespace msb::ecc {
namespace {

using sdk::BadInput;

void check(bool succeeded) {
    if (succeeded) return;
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    throw std::runtime_error(std::string("OpenSSL failed: ") +
                             (reason == nullptr ? "it gave no reason" : reason));
}

template <class T> T *checked(T *made) {
    check(made != nullptr);
    return made;
}

} // namespace

Group::Group(const sdk::Params &params, const Curve &curve, const accumulator::HashKind &hash)
    : curve_(curve), hash_bytes_(hash.bytes), hash_(hash.make(params)),
      group_(checked(EC_GROUP_new_by_curve_name(curve.nid))), context_(checked(BN_CTX_new())),
      order_less_one_(checked(BN_dup(EC_GROUP_get0_order(group_.get())))),
      scalar_bytes_(BN_num_bytes(order_less_one_.get())), scalar_(checked(BN_new())),
      product_(base()) {
    check(BN_sub_word(order_less_one_.get(), 1) == 1);
}

Group::Element Group::base() const {
    return Element(checked(EC_POINT_dup(EC_GROUP_get0_generator(group_.get()), group_.get())));
}

Group::Element Group::copy(const Element &point) const {
    return Element(checked(EC_POINT_dup(point.get(), group_.get())));
}

// OpenSSL does not promise that a product may overwrite its own input.
void Group::raise_vartime(Element &point, ByteView scalar) {
    read_scalar(scalar);
    bare_call(point);
    point.swap(product_);
}

const Group::Element &Group::bare_call(const Element &point) {
    check(EC_POINT_mul(group_.get(), product_.get(), nullptr, point.get(), scalar_.get(),
                       context_.get()) == 1);
    return product_;
}

bool Group::equal(const Element &a, const Element &b) {
    const int differ = EC_POINT_cmp(group_.get(), a.get(), b.get(), context_.get());
    check(differ >= 0);
    return differ == 0;
}

// The order q is odd, so the remainder is at most the odd number q - 2, and stays so when its low
// bit is set: the scalar is never 0 modulo q. Being odd, it also permutes the points of a curve
// whose cofactor is a power of two, so a member has one witness without a subgroup check.
void Group::exponent_of(ByteView item, ByteSpan out) {
    std::array<uint8_t, accumulator::Hash::max_bytes> hash{};
    hash_->digest(item, hash.data());
    read_scalar({hash.data(), hash_bytes_});
    check(BN_mod(scalar_.get(), scalar_.get(), order_less_one_.get(), context_.get()) == 1);
    check(BN_bn2binpad(scalar_.get(), out.data(), static_cast<int>(out.size())) >= 0);
    out.back() |= 1;
}

bool Group::is_exponent(ByteView bytes) {
    read_scalar(bytes);
    return BN_is_odd(scalar_.get()) != 0 && BN_cmp(scalar_.get(), order_less_one_.get()) < 0;
}

void Group::write_value(const Element &point, ByteSpan out) {
    write_point(point, POINT_CONVERSION_COMPRESSED, out);
}

Group::Element Group::read_value(ByteView bytes) {
    if (bytes.size() != value_bytes()) {
        throw BadInput("a value has " + std::to_string(value_bytes()) + " bytes, not " +
                       std::to_string(bytes.size()));
    }
    Element point = base();
    if (!read_point(bytes, point)) throw BadInput("a value must be a compressed curve point");
    if (BN_is_one(EC_GROUP_get0_cofactor(group_.get())) == 0) {
        check(EC_POINT_mul(group_.get(), product_.get(), nullptr, point.get(),
                           EC_GROUP_get0_order(group_.get()), context_.get()) == 1);
        if (EC_POINT_is_at_infinity(group_.get(), product_.get()) == 0) {
            throw BadInput("a value must lie in the curve's subgroup of prime order");
        }
    }
    return point;
}

void Group::write_witness(const Element &point, ByteSpan out) {
    write_point(point, POINT_CONVERSION_UNCOMPRESSED, out);
}

// OpenSSL would also take the "hybrid" form, which has the same length.
bool Group::read_witness(ByteView bytes, Element &point) {
    return bytes.size() == witness_bytes() && bytes[0] == POINT_CONVERSION_UNCOMPRESSED &&
           read_point(bytes, point);
}

void Group::read_scalar(ByteView bytes) {
    checked(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), scalar_.get()));
}

void Group::write_point(const Element &point, point_conversion_form_t form, ByteSpan out) {
    check(EC_POINT_point2oct(group_.get(), point.get(), form, out.data(), out.size(),
                             context_.get()) == out.size());
}

// OpenSSL refuses a form that does not fit the length, unreduced coordinates, and points off the
// curve.
bool Group::read_point(ByteView bytes, Element &point) {
    const bool valid = EC_POINT_oct2point(group_.get(), point.get(), bytes.data(), bytes.size(),
                                          context_.get()) == 1;
    if (!valid) ERR_clear_error();
    return valid;
}

} // namespace msb::ecc
