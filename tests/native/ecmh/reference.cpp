#include "ecmh/reference.hpp"

namespace msb::ecmh::testing {
namespace {

using Element = Reference::Element;

Number fresh() { return {BN_new(), BN_free}; }

Number from_hex(std::string_view text) {
    BIGNUM *number = nullptr;
    BN_hex2bn(&number, std::string(text).c_str());
    return {number, BN_free};
}

Number operator+(const Number &a, const Number &b) {
    Number sum = fresh();
    BN_GF2m_add(sum.get(), a.get(), b.get());
    return sum;
}

} // namespace

Reference::Reference(const Curve &curve) : field_(fields[curve.field]) {
    BN_set_bit(modulus_.get(), field_.m);
    for (int t = 0; t < field_.tap_count; ++t) BN_set_bit(modulus_.get(), field_.taps[t]);
    a_ = element(from_hex(curve.a).get(), from_hex(curve.a_times_u).get());
    b_ = element(from_hex(curve.b).get());
}

Number Reference::number(const Element &a, int index) const {
    if (index >= field_.degree) return fresh();
    const auto *bytes = reinterpret_cast<const uint8_t *>(&a[index * field_.base_words]);
    return {BN_lebin2bn(bytes, 8 * field_.base_words, nullptr), BN_free};
}

Element Reference::element(const BIGNUM *first, const BIGNUM *second) const {
    Element a{};
    for (int i = 0; i < field_.degree; ++i) {
        const BIGNUM *given = i == 0 ? first : second;
        if (given == nullptr) continue;
        const Number rest = fresh();
        BN_GF2m_mod(rest.get(), given, modulus_.get());
        BN_bn2lebinpad(rest.get(), reinterpret_cast<uint8_t *>(&a[i * field_.base_words]),
                       8 * field_.base_words);
    }
    return a;
}

Element Reference::reduced(const uint64_t *words) const {
    Element a{};
    std::copy_n(words, field_.words, a.begin());
    return element(number(a, 0).get(), number(a, 1).get());
}

Element Reference::sum(Element a, const Element &b) {
    for (size_t i = 0; i < a.size(); ++i) a[i] ^= b[i];
    return a;
}

Number Reference::times(const Number &a, const Number &b) const {
    Number product = fresh();
    BN_GF2m_mod_mul(product.get(), a.get(), b.get(), modulus_.get(), context_.get());
    return product;
}

Element Reference::multiply(const Element &a, const Element &b) const {
    const Number a0 = number(a, 0), b0 = number(b, 0);
    if (field_.degree == 1) return element(times(a0, b0).get());
    const Number a1 = number(a, 1), b1 = number(b, 1), high = times(a1, b1);
    return element((times(a0, b0) + high).get(), (times(a0, b1) + times(a1, b0) + high).get());
}

Element Reference::divide(const Element &a, const Element &b) const {
    const Element conjugate = element((number(b, 0) + number(b, 1)).get(), number(b, 1).get());
    const Number inverse = fresh();
    // OpenSSL blinds its inversion, and gives up when the mask is 0, which a toy field allows.
    const Number norm = number(multiply(b, conjugate));
    EXPECT_FALSE(BN_is_zero(norm.get()));
    while (BN_GF2m_mod_inv(inverse.get(), norm.get(), modulus_.get(), context_.get()) != 1) {
        if (BN_is_zero(norm.get())) return {};
    }
    return multiply(multiply(a, conjugate), element(inverse.get()));
}

Number Reference::conjugates(const Number &a, int step, int terms) const {
    Number total = fresh();
    const Number term = a + total;
    for (int i = 0; i < terms; ++i) {
        BN_GF2m_add(total.get(), total.get(), term.get());
        for (int n = 0; n < step; ++n) {
            BN_GF2m_mod_sqr(term.get(), term.get(), modulus_.get(), context_.get());
        }
    }
    return total;
}

std::optional<Element> Reference::solve(const Element &h) const {
    const int half = (field_.m + 1) / 2;
    const Number s = conjugates(number(h, 1), 2, half);
    const Number d = s + number(h, 1) + number(h, 0);
    const Element root =
        element(conjugates(d, 2, half).get(),
                field_.degree == 1 ? nullptr : (s + conjugates(d, 1, field_.m)).get());
    if (sum(multiply(root, root), root) != h) return std::nullopt;
    return root;
}

bool Reference::on_curve(const Affine &p) const {
    return multiply(p.y, sum(p.y, p.x)) == sum(multiply(multiply(p.x, p.x), sum(p.x, a_)), b_);
}

Reference::Value Reference::lift(const Element &x) const {
    const auto ratio = solve(sum(sum(divide(b_, multiply(x, x)), x), a_));
    if (!ratio) return std::nullopt;
    return Affine{x, multiply(x, *ratio)};
}

Reference::Value Reference::negative(const Value &p) {
    return p ? Value({p->x, sum(p->x, p->y)}) : p;
}

Reference::Value Reference::add(const Value &p, const Value &q) const {
    if (!p || !q) return p ? p : q;
    if (p == negative(q)) return std::nullopt;
    const Element dx = sum(p->x, q->x);
    const Element slope = p == q ? sum(p->x, divide(p->y, p->x)) : divide(sum(p->y, q->y), dx);
    const Element x = sum(sum(multiply(slope, slope), slope), sum(dx, a_));
    return Affine{x, sum(multiply(slope, sum(p->x, x)), sum(x, p->y))};
}

Reference::Value Reference::encode(const Element &w) const {
    const Element c = sum(sum(multiply(w, w), w), a_);
    if (c == Element{}) {
        Element root = b_;
        for (int i = 1; i < field_.m; ++i) root = multiply(root, root);
        return Affine{{}, root};
    }
    for (const uint64_t numerator : {2, 3, 6}) {
        if (const Value p = lift(multiply(divide({numerator}, {7}), c))) {
            return w[0] % 2 == 0 ? p : negative(p);
        }
    }
    ADD_FAILURE() << "none of the three candidates is on the curve";
    return std::nullopt;
}

Bytes Reference::digest(const Value &p) const {
    Bytes bytes(field_.bytes);
    if (!p) return bytes;
    for (int i = 0; i < field_.degree; ++i) {
        BN_bn2lebinpad(number(p->x, i).get(), &bytes[i * field_.base_bytes], field_.base_bytes);
    }
    if (p->x == Element{} || sum(p->x, divide(p->y, p->x))[0] % 2 == 1) bytes.back() |= 0x80;
    return bytes;
}

} // namespace msb::ecmh::testing
