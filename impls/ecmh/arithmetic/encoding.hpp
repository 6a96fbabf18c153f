// The steps of SWChar2 that the single and the many-lane kernels share, all free of branches.
//
// The definition takes the first x = p c / D, p among z, z + 1 and z^2 + z, for which
// h = g^2 + x + a has trace 0, where g = sqrt(b) / x. Three facts make that cheap:
//
// - g = q e, with q among z + 1, z and 1, and one e = k / c for all three. The constant k rides on
//   the shared inversion.
// - Tr(h) = Tr(g + x + a) is linear in c and e, so two parities choose p before any product.
// - If t solves t^2 + t = g + x + a, then t + g solves it for h. So g is never squared.
//
// All of it holds with x, g and a multiplied by a scale s, if traces and half-traces divide by s.
#pragma once

#include "ecmh/arithmetic/field.hpp"
#include "ecmh/kernel.hpp"

namespace msb::ecmh {

template <class F> class Encoding {
  public:
    using Lanes = typename F::Lanes;
    using Base = typename F::Base;
    using Word = typename F::Word;
    using Coordinate = typename F::Coordinate;
    using Element = typename F::Element;

    // QS is then the root whose first coordinate has trace 0, as it is in the base field.
    static_assert(F::degree == 1 || F::spec.m % 4 == 3);

    explicit Encoding(const Frame &frame)
        : k(Base::splat(frame.k.w)), a(F::splat(frame.a)), trace_(Base::splat(frame.trace.w)),
          trace_z_(Base::splat(frame.trace_z.w)), trace_a_(Lanes::splat(frame.trace_a ? 1 : 0)),
          half_trace_(frame.half_trace) {}

    Coordinate k;
    Element a;

    struct Candidate {
        Element x;
        Element g;
    };

    /// `c` is s c / D, and `e` is k / c.
    [[nodiscard]] MSB_INLINE Candidate choose(const Element &c, const Element &e) const {
        const Coordinate &c_top = c[F::degree - 1];
        const Coordinate &e_top = e[F::degree - 1];
        const Word shared = Base::dot(c_top ^ e_top, trace_z_) ^ trace_a_;
        const Word first_fails = Lanes::parity(shared ^ Base::dot(e_top, trace_));
        const Word second_fails = Lanes::parity(shared ^ Base::dot(c_top, trace_));
        // The three traces add up to 0, so the third candidate works if the others fail.
        const Word second = first_fails & ~second_fails;
        const Word third = first_fails & second_fails;
        return {F::times_z(c ^ (F::times_z(c) & third)) ^ (c & second),
                (F::times_z(e) & ~third) ^ (e & ~second)};
    }

    /// The trace of v / s in the base field, as a mask.
    [[nodiscard]] MSB_INLINE Word trace(const Coordinate &v) const {
        return Lanes::parity(Base::dot(v, trace_));
    }

    /// Replaces N elements v by QS(v / s). Each v / s must have trace 0. `Scaled` says that s is D.
    template <class Map, bool Scaled, int N> MSB_INLINE void solve(Element *v) const {
        Coordinate root[N];
        for (int i = 0; i < N; ++i) root[i] = Base::for_map(v[i][F::degree - 1]);
        Map::template apply<Base, N>(half_trace_, root);
        if constexpr (F::degree == 2) {
            for (int i = 0; i < N; ++i) {
                const Coordinate sum = v[i][0] ^ v[i][1];
                v[i][1] = root[i];
                // A half-trace has trace 0 here, so it adds nothing to the trace of d.
                v[i][1][0] ^= trace(sum) & Lanes::splat(1);
                root[i] = Base::for_map(sum ^ (Scaled ? Base::times_d(root[i]) : root[i]));
            }
            Map::template apply<Base, N>(half_trace_, root);
        }
        for (int i = 0; i < N; ++i) v[i][0] = root[i];
    }

  private:
    Coordinate trace_;
    Coordinate trace_z_;
    Word trace_a_;
    LinearMap half_trace_;
};

} // namespace msb::ecmh
