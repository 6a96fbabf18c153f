// The group law in lambda coordinates, from Oliveira, López, Aranha and Rodríguez-Henríquez, "Two
// is the fastest prime", completed with the cases that their formulas leave out.
#pragma once

#include "ecmh/arithmetic/field.hpp"
#include "ecmh/kernel.hpp"

namespace msb::ecmh {

template <class F> class LambdaGroup {
  public:
    using Element = typename F::Element;

    struct Projective {
        Kind kind;
        Element x, lambda, z;
    };

    explicit LambdaGroup(const CurveSetup &setup)
        : a_(F::splat(setup.a)), sqrt_b_(F::splat(setup.sqrt_b)), a_form_(form_of(a_)) {}

    MSB_INLINE static Projective load(const Point &p) {
        return {p.kind, F::load(p.x.w), F::load(p.lambda.w), F::load(p.z.w)};
    }
    MSB_INLINE static void store(Point &out, const Projective &p) {
        out.kind = p.kind;
        F::store(out.x.w, p.x);
        F::store(out.lambda.w, p.lambda);
        F::store(out.z.w, p.z);
    }

    /// p += q. The flags promise that a point has z = 1, and save the products by it.
    template <bool PAffine, bool QAffine> void add(Projective &p, const Projective &q) const {
        if (p.kind != Kind::ordinary || q.kind != Kind::ordinary) return add_special(p, q);

        const Element px = times<QAffine>(p.x, q.z);
        const Element qx = times<PAffine>(q.x, p.z);
        const Element a = times<QAffine>(p.lambda, q.z) ^ times<PAffine>(q.lambda, p.z);
        const Element b = F::square(px ^ qx);
        const Element ab = times<QAffine>(F::multiply(a, b), q.z);
        // A blinded sum includes a secret random point, which makes this false whatever is added.
        if (declassified(F::is_zero(ab))) return add_exceptional(p, a, b);

        const Element aqx = F::multiply(a, qx);
        p.x = F::multiply(F::multiply(a, px), aqx);
        p.lambda = F::square(aqx ^ b) ^ F::multiply(ab, p.lambda ^ p.z);
        p.z = times<PAffine>(ab, p.z);
    }

    [[gnu::noinline]] void twice(Projective &p) const {
        if (p.kind != Kind::ordinary) {
            p.kind = Kind::infinity;
            return;
        }
        const Element lz = F::multiply(p.lambda, p.z);
        const Element zz = F::square(p.z);
        const Element t = F::square(p.lambda) ^ lz ^ times_a(zz);
        // t / z^2 is the new x. It is 0 for the two points of order 4, which no hash will find.
        if (declassified(F::is_zero(t))) {
            p.kind = Kind::order_two;
            return;
        }
        const Element xz = F::multiply(p.x, p.z);
        p.x = F::square(t);
        p.z = F::multiply(t, zz);
        p.lambda = F::square(xz) ^ p.x ^ F::multiply(t, lz) ^ p.z;
    }

  private:
    enum class Form : uint8_t { zero, one, u, general };

    static Form form_of(Element a) {
        if (F::is_zero(a)) return Form::zero;
        if (F::is_zero(a ^ F::one())) return Form::one;
        a[F::degree - 1] = a[F::degree - 1] ^ F::Base::one();
        return F::is_zero(a) ? Form::u : Form::general;
    }

    [[nodiscard]] MSB_INLINE Element times_a(const Element &v) const {
        if (a_form_ == Form::zero) return {};
        if (a_form_ == Form::one) return v;
        if constexpr (F::degree == 2) {
            if (a_form_ == Form::u) return {{v[1], v[0] ^ v[1]}};
        }
        return F::multiply(a_, v);
    }

    template <bool IsOne> MSB_INLINE static Element times(const Element &v, const Element &z) {
        if constexpr (IsOne) return v;
        return F::multiply(v, z);
    }

    /// `a` and `b` vanish when the points agree in lambda and in x.
    [[gnu::noinline]] void add_exceptional(Projective &p, const Element &a,
                                           const Element &b) const {
        if (!F::is_zero(b)) {
            p.kind = Kind::order_two; // The sum's x is a multiple of a
        } else if (F::is_zero(a)) {
            twice(p);
        } else {
            p.kind = Kind::infinity;
        }
    }

    [[gnu::noinline]] void add_special(Projective &p, const Projective &q) const {
        if (q.kind == Kind::infinity) return;
        if (p.kind == Kind::infinity) {
            p = q;
        } else if (p.kind == q.kind) {
            p.kind = Kind::infinity;
        } else {
            // Adding the point of order two takes (x, lambda) to (sqrt(b) / x, lambda + 1).
            const Projective r = p.kind == Kind::ordinary ? p : q;
            p = {Kind::ordinary, F::multiply(sqrt_b_, F::square(r.z)),
                 F::multiply(r.lambda ^ r.z, r.x), F::multiply(r.x, r.z)};
        }
    }

    Element a_;
    Element sqrt_b_;
    Form a_form_;
};

} // namespace msb::ecmh
