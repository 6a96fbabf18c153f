// Kernel for a lane type and a field, on ECMH's map f, group law and solvers.
#pragma once

#include "ecmh/arithmetic/point_kernel.hpp"
#include "ecmh/arithmetic/table_map.hpp"
#include "elligator/binary/kernel.hpp"

namespace msb::elligator::binary {

template <class Lanes, size_t Id> class KernelOf final : public Kernel {
    using Map = ecmh::TableMap<Lanes>;
    using F = ecmh::Field<Lanes, Id>;
    using Base = typename F::Base;
    using Coordinate = typename F::Coordinate;
    using Element = typename F::Element;
    using Law = ecmh::LambdaGroup<F>;
    using Point = typename Law::Projective;
    using Kind = ecmh::Kind;
    static constexpr size_t words = F::spec.words;
    static_assert(sizeof(Words) >= words * sizeof(uint64_t));

  public:
    explicit KernelOf(const ecmh::CurveSetup &setup)
        : map_(setup), solvers_(setup), law_(setup), sqrt_b_(Base::splat(setup.sqrt_b.w)) {
        const Coordinate z = Base::times_z(Base::one());
        inverse_z2z_ = solvers_.invert(Base::times_z(z) ^ z, nullptr);
    }

    bool set_targets(const Words *points, size_t count) override {
        for (size_t i = 0; i < count; ++i) {
            Words plain = points[i];
            plain.w[words - 1] &= ~top_bit;
            const Element x = F::load_hashed(plain.w);
            Words kept = plain;
            F::store(kept.w, x);
            if (std::memcmp(&kept, &plain, sizeof plain) != 0) return false;
            const Kind special = sign_of(points[i]) ? Kind::order_two : Kind::infinity;
            const bool ordinary = !F::is_zero(x);
            targets_[i][0] = {ordinary ? Kind::ordinary : special, x, {}, F::one()};
            inverses_[i] = ordinary ? x : F::one();
        }
        invert_all(count);
        for (size_t i = 0; i < count; ++i) {
            Point &p = targets_[i][0];
            if (p.kind != Kind::ordinary) {
                const Kind other = p.kind == Kind::infinity ? Kind::order_two : Kind::infinity;
                targets_[i][1] = {other, {}, {}, F::one()};
                continue;
            }
            const Element g = F::scale(inverses_[i], sqrt_b_);
            const Element h = F::square(g) ^ p.x ^ solvers_.encoding.a;
            if (trace(h)) return false;
            p.lambda = with_lowest_bit(solvers_.solve(h, nullptr) ^ p.x, sign_of(points[i]));
            targets_[i][1] = {Kind::ordinary, g, p.lambda ^ F::one(), F::one()};
        }
        return true;
    }

    void attempt(Attempt *attempts, size_t count) override {
        for (size_t i = 0; i < count; ++i) {
            std::memcpy(inputs_ + i * words, attempts[i].u.w, words * sizeof *inputs_);
        }
        map_.encode(inputs_, count, images_, nullptr);
        for (size_t i = 0; i < count; ++i) {
            Point negated = image(i);
            negated.lambda = negated.lambda ^ F::one();
            set_sum(i, targets_[attempts[i].target][attempts[i].shifted], negated);
        }
        invert_all(count);
        for (size_t i = 0; i < count; ++i) {
            attempts[i].found = sums_[i].kind == Kind::ordinary &&
                                preimage(sums_[i], inverses_[i], attempts[i].slot, attempts[i].v);
        }
    }

    void recover(const Words *strings, size_t count, Group group, Words *points) override {
        for (size_t i = 0; i < 2 * count; ++i) {
            std::memcpy(inputs_ + i * words, strings[i].w, words * sizeof *inputs_);
        }
        map_.encode(inputs_, 2 * count, images_, nullptr);
        for (size_t i = 0; i < count; ++i) set_sum(i, image(2 * i), image(2 * i + 1));
        invert_all(count);
        for (size_t i = 0; i < count; ++i) points[i] = compressed(sums_[i], inverses_[i], group);
    }

  private:
    MSB_INLINE static bool sign_of(const Words &point) { return point.w[words - 1] >> 63; }
    MSB_INLINE static bool lowest_bit(const Element &a) {
        return Lanes::first(Base::canonical(a[0])[0]) & 1;
    }
    MSB_INLINE static Element with_lowest_bit(const Element &a, bool bit) {
        return F::plus_bit(a, Lanes::splat(lowest_bit(a) != bit));
    }
    MSB_INLINE static Element either(bool first, const Element &a, const Element &b) {
        return b ^ ((a ^ b) & Lanes::parity(Lanes::splat(first)));
    }
    [[nodiscard]] MSB_INLINE bool trace(const Coordinate &a) const {
        return Lanes::first(solvers_.encoding.trace(a)) != 0;
    }
    [[nodiscard]] MSB_INLINE bool trace(const Element &a) const { return trace(a[F::degree - 1]); }

    /// With Tr(a) = 1, c is never 0, so f gives only ordinary points.
    [[nodiscard]] MSB_INLINE Point image(size_t i) const {
        const uint64_t *affine = images_ + 2 * words * i;
        return {Kind::ordinary, F::load(affine), F::load(affine + words), F::one()};
    }

    /// Adds two affine points, and leaves X Z to be inverted, which gives both x and 1/x.
    void set_sum(size_t i, const Point &p, const Point &q) {
        Point &sum = sums_[i] = p;
        law_.template add<true, true>(sum, q);
        inverses_[i] = sum.kind == Kind::ordinary ? F::multiply(sum.x, sum.z) : F::one();
    }

    /// Montgomery's trick on the norms of the first `count` of inverses_, of which none is zero.
    void invert_all(size_t count) {
        if (count == 0) return;
        Coordinate running = norms_[0] = F::norm(inverses_[0]);
        for (size_t i = 1; i < count; ++i) {
            products_[i] = running;
            norms_[i] = F::norm(inverses_[i]);
            running = Base::multiply(running, norms_[i]);
        }
        running = solvers_.invert(running, nullptr);
        for (size_t i = count - 1; i > 0; --i) {
            inverses_[i] =
                F::inverse_from_norm(inverses_[i], Base::multiply(running, products_[i]));
            running = Base::multiply(running, norms_[i]);
        }
        inverses_[0] = F::inverse_from_norm(inverses_[0], running);
    }

    /// sqrt(b) / x, which is the x of p + T. `inverse` is 1 / (X Z).
    [[nodiscard]] MSB_INLINE Element shifted_x(const Point &p, const Element &inverse) const {
        return F::scale(F::multiply(F::square(p.z), inverse), sqrt_b_);
    }

    // Candidate j of f has x = t_j c, so it can be reached only if w^2 + w = x / t_j + a has a
    // root, that is, if Tr(x / t_j) = 1. The three 1 / t_j add up to 0, so this holds for none or
    // for two of them: the slots. The slot is filled if f does not prefer an earlier candidate.
    bool preimage(const Point &p, const Element &inverse, bool slot, Words &w) const {
        const Element inverse_z = F::multiply(p.x, inverse);
        const Element x = F::multiply(p.x, inverse_z);
        // c / D for the candidates 3, 2 and 1
        const Element third = F::scale(x, inverse_z2z_);
        const Element second = F::times_z(third);
        const Element first = second ^ third;
        const bool first_open = trace(Base::times_d(first[F::degree - 1]));
        const bool second_open = trace(Base::times_d(second[F::degree - 1]));
        const bool is_first = first_open & !slot;
        const bool is_third = slot & (first_open != second_open);
        const Element c = either(is_first, first, either(is_third, third, second));

        // k / c is sqrt(b) / x over z + 1, z and 1 for the candidates 1, 2 and 3.
        const Element g = shifted_x(p, inverse);
        const Element scaled = F::scale(g, inverse_z2z_);
        const Element over_z_plus_1 = F::times_z(scaled);
        const Element e =
            either(is_first, over_z_plus_1, either(is_third, g, over_z_plus_1 ^ scaled));
        const bool chosen = F::is_zero(solvers_.encoding.choose(c, e).x ^ x);
        if (!((first_open | second_open) & chosen)) return false;

        // lambda + x is QS(h) + bit0(w), and the first coordinate of QS(h) has trace 0.
        const bool bit = trace((F::multiply(p.lambda, inverse_z) ^ x)[0]);
        const Element root = solvers_.solve(F::times_d(c) ^ solvers_.encoding.a, nullptr);
        F::store(w.w, F::canonical(with_lowest_bit(root, bit)));
        return true;
    }

    [[nodiscard]] Words compressed(const Point &p, const Element &inverse, Group group) const {
        Words out{};
        bool sign = p.kind == Kind::order_two && group == Group::whole;
        if (p.kind == Kind::ordinary) {
            const Element inverse_z = F::multiply(p.x, inverse);
            Element x = F::multiply(p.x, inverse_z);
            sign = lowest_bit(F::multiply(p.lambda, inverse_z));
            if (group == Group::prime) {
                // The points of odd order are the doubles, whose x has the trace of a.
                const bool odd = trace(x);
                x = either(odd, x, shifted_x(p, inverse));
                sign = sign == odd;
            }
            F::store(out.w, F::canonical(x));
        }
        out.w[words - 1] |= uint64_t{sign} << 63;
        return out;
    }

    ecmh::PointKernelOf<Lanes, Map, Id> map_;
    ecmh::Solvers<F, Map> solvers_;
    Law law_;
    Coordinate sqrt_b_;
    Coordinate inverse_z2z_; // 1 / (z^2 + z)

    Point targets_[capacity][2]{}; // P and P + T
    uint64_t inputs_[2 * capacity * words]{};
    uint64_t images_[4 * capacity * words]{};
    Point sums_[capacity]{};
    Element inverses_[capacity]{};
    Coordinate norms_[capacity]{};
    Coordinate products_[capacity]{};
};

} // namespace msb::elligator::binary
