// PointKernel for a lane type with one lane, a kind of linear map and a field.
#pragma once

#include "ecmh/arithmetic/lambda.hpp"
#include "ecmh/arithmetic/solvers.hpp"

namespace msb::ecmh {

template <class Lanes, class Map, size_t Id> class PointKernelOf final : public PointKernel {
    using F = Field<Lanes, Id>;
    using Base = typename F::Base;
    using Coordinate = typename F::Coordinate;
    using Element = typename F::Element;
    using Group = LambdaGroup<F>;
    using Projective = typename Group::Projective;
    static constexpr size_t words = F::spec.words;

  public:
    explicit PointKernelOf(const CurveSetup &setup)
        : solvers_(setup), group_(setup), sqrt_b_(F::splat(setup.sqrt_b)),
          inverse_d_(Base::splat(setup.inverse_d.w)) {}

    // Until a point is written, its place holds c, the product of the norms before it, and its own
    // norm, which is the last coordinate's worth of words.
    void encode(const uint64_t *w, size_t count, uint64_t *affine, Masks *masks) const override {
        if (count == 0) return;
        const Encoding<F> &encoding = solvers_.encoding;
        Coordinate running{};
        for (size_t i = 0; i < count; ++i) {
            uint64_t *place = affine + 2 * words * i;
            const Element hashed = F::load_hashed(w + words * i);
            const Element c = F::square(hashed) ^ hashed ^ encoding.a;
            const Coordinate norm = F::norm(c);
            F::store(place, c);
            Base::store(place + words, running);
            if constexpr (F::degree == 2) Base::store(place + words + F::W, norm);
            running = i == 0 ? norm : Base::multiply(running, norm);
        }
        if (is_zero(running)) return encode_with_zero(w, count, affine, masks);

        running = Base::multiply(solvers_.invert(running, masks), encoding.k);
        for (size_t i = count; i-- > 0;) {
            uint64_t *place = affine + 2 * words * i;
            const Element c = F::load(place);
            Coordinate inverse = running;
            if (i > 0) {
                inverse = Base::multiply(running, Base::load(place + words));
                running = Base::multiply(running,
                                         F::degree == 2 ? Base::load(place + words + F::W) : c[0]);
            }
            const auto [x, g] =
                encoding.choose(F::scale(c, inverse_d_), F::inverse_from_norm(c, inverse));
            const Element root = solvers_.solve(g ^ x ^ encoding.a, masks) ^ g;
            const auto flip = encoding.trace(g[0]) ^ Lanes::load(w + words * i);
            F::store(place, x);
            F::store(place + words, F::plus_bit(root ^ x, flip));
        }
    }

    void encode_by_trial_vartime(const uint64_t *w, uint64_t *affine) const override {
        Limbs trial{};
        std::memcpy(trial.w, w, words * sizeof *w);
        for (Element x, lambda;; ++trial.w[0]) {
            x = F::load_hashed(trial.w);
            if (F::is_zero(x) || !find_lambda_vartime(x, lambda)) continue;
            F::store(affine, x);
            F::store(affine + words, lambda);
            return;
        }
    }

    void add_affine(Point &sum, const uint64_t *affine, size_t count,
                    Coordinates coordinates) const override {
        Projective p = Group::load(sum);
        for (size_t i = 0; i < count; ++i, affine += 2 * words) {
            uint64_t any_bit = 0;
            for (size_t j = 0; j < words; ++j) any_bit |= affine[j];
            // Only c = 0 gives x = 0: see is_zero.
            const Projective q = {declassified(any_bit == 0) ? Kind::order_two : Kind::ordinary,
                                  F::load(affine), F::load(affine + words), F::one()};
            if (coordinates == Coordinates::projective) {
                group_.template add<false, true>(p, q);
            } else {
                add_in_affine_vartime(p, q);
            }
        }
        Group::store(sum, p);
    }

    void add(Point &sum, const Point &other) const override {
        Projective p = Group::load(sum);
        group_.template add<false, false>(p, Group::load(other));
        Group::store(sum, p);
    }

    void twice(Point &point) const override {
        Projective p = Group::load(point);
        group_.twice(p);
        Group::store(point, p);
    }

    void normalize(const Point &point, uint64_t *affine, Masks *masks) const override {
        Projective p = Group::load(point);
        make_affine(p, masks);
        F::store(affine, F::canonical(p.x));
        F::store(affine + words, F::canonical(p.lambda));
    }

    bool lift_vartime(const Limbs &x, bool bit, Point &point) const override {
        Projective p = {Kind::ordinary, F::load(x.w), {}, F::one()};
        if (!find_lambda_vartime(p.x, p.lambda)) return false;
        p.lambda = F::plus_bit(p.lambda, F::canonical(p.lambda)[0][0] ^ Lanes::splat(bit ? 1 : 0));
        Group::store(point, p);
        return true;
    }

    // x = X^2 / (D X), and lambda = x + y/x = (X^2 + D Y + D^2 sqrt(b)) / (D X).
    [[nodiscard]] Point from_lane(const Limbs &x, const Limbs &y) const override {
        const Element scaled = F::load(x.w);
        const Element square = F::square(scaled);
        Point point;
        // A lane includes a secret random point.
        Group::store(point,
                     {declassified(F::is_zero(scaled)) ? Kind::order_two : Kind::ordinary, square,
                      square ^ F::times_d(F::load(y.w) ^ F::times_d(sqrt_b_)), F::times_d(scaled)});
        return point;
    }

    bool invert_base(uint64_t *value, Masks *masks) const override {
        const Coordinate a = Base::load(value);
        if (is_zero(a)) return false;
        Base::store(value, solvers_.invert(a, masks));
        return true;
    }

    void run(const FieldJob &job, Masks *masks) const override {

        switch (job.op) {
        case FieldOp::multiply:
            return repeat(job, [](const Element &a, const uint64_t *next) {
                return F::multiply(a, F::load(next));
            });
        case FieldOp::square:
            return repeat(job, [](const Element &a, auto) { return F::square(a); });
        case FieldOp::multi_square:
            return repeat(job, [&](Element a, auto) {
                a[0] = solvers_.apply(job.steps->map, a[0]);
                return a;
            });
        case FieldOp::chain:
            return repeat(job, [&](Element a, auto) {
                a[0] = solvers_.chain(a[0], job.steps, max_inversion_steps);
                return a;
            });
        case FieldOp::invert:
            return repeat(job, [&](const Element &a, auto) { return solvers_.invert(a, masks); });
        case FieldOp::solve:
            return repeat(job, [&](const Element &a, auto) { return solvers_.solve(a, masks); });
        }
    }

  private:
    /// For a product of denominators. One of them is zero only if a hash hits one of two values or
    /// a point meets a secret random one, so the answer tells nothing about the elements.
    MSB_INLINE static bool is_zero(const Coordinate &a) {
        return declassified(Lanes::first(Base::any_bit(a)) == 0);
    }

    [[gnu::noinline]] void encode_with_zero(const uint64_t *w, size_t count, uint64_t *affine,
                                            Masks *masks) const {
        if (count == 1) {
            std::memset(affine, 0, 2 * words * sizeof *affine);
            return;
        }
        for (size_t i = 0; i < count; ++i) encode(w + words * i, 1, affine + 2 * words * i, masks);
    }

    /// Solves the curve's equation, (lambda + x)^2 + (lambda + x) = b/x^2 + x + a.
    [[gnu::noinline]] bool find_lambda_vartime(const Element &x, Element &lambda) const {
        const Element g = F::scale(solvers_.invert(x, nullptr), sqrt_b_[0]);
        const Element h = F::square(g) ^ x ^ solvers_.encoding.a;
        if (Lanes::first(solvers_.encoding.trace(h[F::degree - 1])) != 0) return false;
        lambda = solvers_.solve(h, nullptr) ^ x;
        return true;
    }

    [[gnu::noinline]] void make_affine(Projective &p, Masks *masks) const {
        const Element inverse = solvers_.invert(p.z, masks);
        p = {p.kind, F::multiply(p.x, inverse), F::multiply(p.lambda, inverse), F::one()};
    }

    [[gnu::noinline]] void add_in_affine_vartime(Projective &p, const Projective &q) const {
        // Merges and multiples leave a projective sum.
        if (p.kind == Kind::ordinary && !F::is_zero(p.z ^ F::one())) make_affine(p, nullptr);
        group_.template add<true, true>(p, q);
        if (p.kind == Kind::ordinary) make_affine(p, nullptr);
    }

    template <class Op> static void repeat(const FieldJob &job, Op op) {
        const uint64_t *in = job.in;
        uint64_t *out = job.out;
        for (size_t left = job.count; left != 0; --left, in += words, out += words) {
            F::store(out, op(F::load(in), in + words));
        }
    }

    Solvers<F, Map> solvers_;
    Group group_;
    Element sqrt_b_;
    Coordinate inverse_d_;
};

template <class Lanes, class Map>
std::unique_ptr<PointKernel> make_point_kernel(const CurveSetup &setup) {
    return std::unique_ptr<PointKernel>(with_field(setup.field, [&]<size_t Id>() -> PointKernel * {
        return new PointKernelOf<Lanes, Map, Id>(setup);
    }));
}

} // namespace msb::ecmh
