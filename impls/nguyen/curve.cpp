#include "nguyen/curve.hpp"

namespace msb::nguyen {
namespace {

constexpr size_t order_bits = 255;

} // namespace

Scalar Scalar::of(uint64_t small) {
    const std::array<uint64_t, 4> limbs{small};
    Scalar scalar;
    blst_fr_from_uint64(&scalar.raw, limbs.data());
    return scalar;
}

std::optional<Scalar> Scalar::read(const uint8_t *in) {
    blst_scalar digits;
    blst_scalar_from_bendian(&digits, in);
    if (!blst_scalar_fr_check(&digits)) return std::nullopt;
    Scalar scalar;
    blst_fr_from_scalar(&scalar.raw, &digits);
    return scalar;
}

void Scalar::write(uint8_t *out) const {
    const blst_scalar plain = digits();
    blst_bendian_from_scalar(out, &plain);
}

blst_scalar Scalar::digits() const {
    blst_scalar plain;
    blst_scalar_from_fr(&plain, &raw);
    return plain;
}

Scalar Scalar::inverse() const {
    Scalar result;
    blst_fr_inverse(&result.raw, &raw);
    return result;
}

std::optional<Point> Point::read(ByteView bytes) {
    blst_p1_affine affine;
    if (bytes.size() != point_bytes || blst_p1_uncompress(&affine, bytes.data()) != BLST_SUCCESS) {
        return std::nullopt;
    }
    if (blst_p1_affine_is_inf(&affine)) return Point{};
    // The pairing ignores a part of small order, so without this check a witness has many forms.
    if (!blst_p1_affine_in_g1(&affine)) return std::nullopt;
    Point point;
    blst_p1_from_affine(&point.raw, &affine);
    return point;
}

blst_p1_affine Point::affine() const {
    blst_p1_affine result;
    blst_p1_to_affine(&result, &raw);
    return result;
}

Point operator*(const Scalar &factor, const Point &point) {
    Point product;
    const blst_scalar digits = factor.digits();
    blst_p1_mult(&product.raw, &point.raw, digits.b, order_bits);
    return product;
}

Point combine_vartime(std::span<const Scalar> factors, std::span<const blst_p1_affine> points) {
    Point sum;
    if (factors.empty()) return sum;
    std::vector<blst_scalar> digits(factors.size());
    for (size_t i = 0; i < factors.size(); ++i) digits[i] = factors[i].digits();
    std::vector<limb_t> scratch(blst_p1s_mult_pippenger_scratch_sizeof(factors.size()) /
                                sizeof(limb_t));
    // A null second pointer tells blst that the first is an array.
    const std::array<const blst_p1_affine *, 2> point_list{points.data()};
    const std::array<const byte *, 2> digit_list{reinterpret_cast<const byte *>(digits.data())};
    blst_p1s_mult_pippenger(&sum.raw, point_list.data(), factors.size(), digit_list.data(),
                            order_bits, scratch.data());
    return sum;
}

} // namespace msb::nguyen
