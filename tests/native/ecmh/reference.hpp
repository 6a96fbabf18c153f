// The definition of ECMH on OpenSSL's polynomial arithmetic, in plain affine coordinates.
#pragma once

#include "ecmh/support.hpp"

#include <openssl/bn.h>

#include <array>

namespace msb::ecmh::testing {

using Number = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

class Reference {
  public:
    /// Laid out as Limbs, and fully reduced.
    using Element = std::array<uint64_t, max_words>;
    struct Affine {
        Element x, y;
        bool operator==(const Affine &) const = default;
    };
    /// Empty at infinity.
    using Value = std::optional<Affine>;

    explicit Reference(const Curve &curve);

    /// The coordinate with this index.
    [[nodiscard]] Number number(const Element &a, int index = 0) const;
    [[nodiscard]] Element element(const BIGNUM *first, const BIGNUM *second = nullptr) const;
    [[nodiscard]] Element reduced(const uint64_t *words) const;

    [[nodiscard]] static Element sum(Element a, const Element &b);
    [[nodiscard]] Element multiply(const Element &a, const Element &b) const;
    [[nodiscard]] Element divide(const Element &a, const Element &b) const;
    /// QS(h), if h has trace 0.
    [[nodiscard]] std::optional<Element> solve(const Element &h) const;

    [[nodiscard]] bool on_curve(const Affine &p) const;
    /// The point at x != 0 whose y/x is QS(b/x^2 + x + a), if there is one.
    [[nodiscard]] Value lift(const Element &x) const;
    [[nodiscard]] static Value negative(const Value &p);
    [[nodiscard]] Value add(const Value &p, const Value &q) const;
    [[nodiscard]] Value encode(const Element &w) const;
    [[nodiscard]] Bytes digest(const Value &p) const;

  private:
    [[nodiscard]] Number times(const Number &a, const Number &b) const;
    /// a + a^(2^step) + a^(4^step) + ..., with `terms` terms
    [[nodiscard]] Number conjugates(const Number &a, int step, int terms) const;

    FieldSpec field_;
    std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context_{BN_CTX_new(), BN_CTX_free};
    Number modulus_{BN_new(), BN_free};
    Element a_{}, b_{};
};

inline Limbs limbs_of(const Reference::Element &a) {
    Limbs limbs;
    std::ranges::copy(a, limbs.w);
    return limbs;
}

} // namespace msb::ecmh::testing
