// Inversion and the quadratic solver for one element: the two operations that read linear maps,
// and so the two that are masked when a map's addresses depend on its input.
#pragma once

#include "ecmh/arithmetic/encoding.hpp"

namespace msb::ecmh {

template <class F, class Map> class Solvers {
  public:
    using Lanes = typename F::Lanes;
    using Base = typename F::Base;
    using Coordinate = typename F::Coordinate;
    using Element = typename F::Element;

    explicit Solvers(const CurveSetup &setup)
        : encoding(setup.frame), step_count_(setup.step_count) {
        std::memcpy(steps_, setup.steps, sizeof steps_);
    }

    Encoding<F> encoding;

    /// 1/a, or 0 for 0.
    [[gnu::noinline]] Coordinate invert(const Coordinate &a, Masks *masks) const {
        if (!Map::indexed_by_input || masks == nullptr) return itoh_tsujii(a);
        Coordinate r;
        do {
            r = random(*masks);
        } while (declassified(Lanes::first(Base::any_bit(r)) == 0)); // A rejected mask is not used
        // For a != 0, the canonical form of r a is uniform whatever a is.
        const Coordinate masked = declassified(Base::canonical(Base::multiply(r, a)));
        return Base::multiply(r, itoh_tsujii(masked));
    }

    MSB_INLINE Element invert(const Element &a, Masks *masks) const {
        return F::inverse_from_norm(a, invert(F::norm(a), masks));
    }

    /// QS(h), for h of trace 0.
    [[gnu::noinline]] Element solve(const Element &given, Masks *masks) const {
        Element h = given;
        Element r{};
        if (Map::indexed_by_input && masks != nullptr) {
            for (int i = 0; i < F::degree; ++i) r[i] = random(*masks);
            // QS(r^2 + r) is r if the first coordinate of r has trace 0, and r + 1 otherwise.
            r = F::plus_bit(r, encoding.trace(r[0]));
            // This is uniform among the elements of trace 0 whatever h is.
            h = declassified(F::canonical(h ^ F::square(r) ^ r));
        }
        encoding.template solve<Map, false, 1>(&h);
        return h ^ r;
    }

    /// Each power is a^(2^e - 1) for the next e of an addition chain. Returns the last one's
    /// square.
    [[gnu::noinline]] static Coordinate chain(const Coordinate &a, const InversionStep *steps,
                                              int count) {
        // Each operation waits for the last, so values had better stay in registers.
        constexpr bool in_line = Lanes::hardware;
        Coordinate powers[max_inversion_steps];
        Coordinate power = a;
        for (int i = 0; i < count; ++i) {
            const InversionStep &step = steps[i];
            powers[i] = power;
            for (int n = 0; n < step.map_uses; ++n) power = apply(step.map, power);
            for (int n = 0; n < step.squarings; ++n) power = Base::template square<in_line>(power);
            power = Base::template multiply<in_line>(power, powers[step.earlier]);
        }
        return Base::template square<in_line>(power);
    }

    MSB_INLINE static Coordinate apply(const LinearMap &map, const Coordinate &a) {
        Coordinate value = Base::for_map(a);
        Map::template apply<Base, 1>(map, &value);
        return value;
    }

  private:
    MSB_INLINE static Coordinate random(Masks &masks) {
        uint64_t words[F::W];
        masks.fill(words, F::W);
        return Base::truncated(Base::load(words));
    }

    /// The chain ends at m - 1, which makes a^(2^m - 2).
    [[nodiscard]] MSB_INLINE Coordinate itoh_tsujii(const Coordinate &a) const {
        return chain(a, steps_, step_count_);
    }

    InversionStep steps_[max_inversion_steps]{};
    int step_count_;
};

} // namespace msb::ecmh
