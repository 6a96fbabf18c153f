// LaneKernel for a lane type, a kind of linear map and a field.
//
// The coordinates (X, Y) = (D x, D (y + sqrt(b))) save every product by a constant. The candidates
// for X are c z, c (z + 1) and c (z^2 + z). And as y = x (t + g) with x g = sqrt(b), Y is just X t.
// Slopes are those of the original curve, so addition only gains a product by D, which is shifts.
#pragma once

#include "ecmh/arithmetic/doubled.hpp"
#include "ecmh/arithmetic/encoding.hpp"

namespace msb::ecmh {

template <class Lanes, class Map, size_t Id> class LaneKernelOf final : public LaneKernel {
    using F = Field<Lanes, Id>;
    using Base = typename F::Base;
    using Word = typename F::Word;
    using Coordinate = typename F::Coordinate;
    using Element = typename F::Element;

    struct Affine {
        Element x, y;
    };
    /// Montgomery's trick keeps, for each denominator, its norm and the product of those before it.
    struct Link {
        Coordinate before, norm;
    };

  public:
    LaneKernelOf(const Frame &frame, const Limbs &a, const PointKernel &inverter)
        : encoding_(frame), a_(F::splat(a)), inverter_(inverter) {}

    [[nodiscard]] size_t lanes() const override { return Lanes::count; }

    bool encode(const uint64_t *w, size_t stride, size_t vectors, uint64_t *points,
                uint64_t *scratch, Masks *masks) const override {
        auto *out = reinterpret_cast<Affine *>(points);
        auto *links = reinterpret_cast<Link *>(scratch);
        Coordinate running = link_encodings(w, stride, vectors, out, links);
        if (!invert(running, masks)) return false;
        choose_candidates(Base::multiply(running, encoding_.k), vectors, out, links);
        solve_for_y(w, vectors, out, links);
        return true;
    }

    bool add(uint64_t *sums, const uint64_t *points, size_t vectors, uint64_t *scratch,
             Masks *masks) const override {
        auto *p = reinterpret_cast<Affine *>(sums);
        const auto *q = reinterpret_cast<const Affine *>(points);
        auto *links = reinterpret_cast<Link *>(scratch);
        Coordinate running = link_additions(p, q, vectors, links);
        if (!invert(running, masks)) return false;
        add_chords(running, p, q, vectors, links);
        return true;
    }

  private:
    MSB_INLINE static void push(Coordinate &running, Link &link, const Element &denominator) {
        const Coordinate norm = F::norm(denominator);
        link.before = running;
        if constexpr (F::degree == 2) link.norm = norm;
        running = Base::multiply(running, norm);
    }

    /// The inverse of the last denominator that is still in the product whose inverse is `running`.
    MSB_INLINE static Element pop(Coordinate &running, const Link &link,
                                  const Element &denominator) {
        const Coordinate inverse = Base::multiply(running, link.before);
        running = Base::multiply(running, F::degree == 2 ? link.norm : denominator[0]);
        return F::inverse_from_norm(denominator, inverse);
    }

    /// Inverts every lane with one real inversion. Each round multiplies lanes in pairs; the
    /// inverse of that product, times one of the pair, is the inverse of the other.
    template <size_t Distance = 1> bool invert(Coordinate &value, Masks *masks) const {
        if constexpr (Distance == Lanes::count) {
            uint64_t words[F::W];
            Base::store(words, value);
            if (!inverter_.invert_base(words, masks)) return false;
            value = Base::splat(words);
        } else {
            Coordinate partner;
            for (int i = 0; i < F::W; ++i) partner[i] = Lanes::template swapped<Distance>(value[i]);
            Coordinate both = Base::multiply(value, partner);
            if (!invert<2 * Distance>(both, masks)) return false;
            value = Base::multiply(both, partner);
        }
        return true;
    }

    /// Leaves c in x.
    [[gnu::noinline]] Coordinate link_encodings(const uint64_t *w, size_t stride, size_t vectors,
                                                Affine *out, Link *links) const {
        Coordinate running = Base::one();
        for (size_t v = 0; v < vectors; ++v) {
            const Element hashed = F::load_hashed(w + v * Lanes::count, stride);
            const Element c = F::square(hashed) ^ hashed ^ a_;
            out[v].x = c;
            push(running, links[v], c);
        }
        return running;
    }

    /// Leaves X in x, D (g + x + a) in y, and Tr(g) in the link's first word.
    [[gnu::noinline]] void choose_candidates(Coordinate running, size_t vectors, Affine *out,
                                             Link *links) const {
        for (size_t v = vectors; v-- > 0;) {
            const Element c = out[v].x;
            const auto [x, g] = encoding_.choose(c, pop(running, links[v], c));
            out[v] = {x, g ^ x ^ encoding_.a};
            links[v].before[0] = encoding_.trace(g[0]);
        }
    }

    [[gnu::noinline]] void solve_for_y(const uint64_t *w, size_t vectors, Affine *out,
                                       const Link *links) const {
        constexpr int tile = Map::template tile<F::W>;
        for (size_t start = 0; start < vectors; start += tile) {
            const size_t count = vectors - start < tile ? vectors - start : tile;
            Element t[tile];
            for (size_t i = 0; i < tile; ++i) t[i] = out[start + (i < count ? i : 0)].y;
            encoding_.template solve<Map, true, tile>(t);
            for (size_t i = 0; i < count; ++i) {
                const size_t v = start + i;
                // QS(h) is the one of t + g and t + g + 1 whose first coordinate has trace 0.
                const Word flip = links[v].before[0] ^ Lanes::load(w + v * Lanes::count);
                out[v].y = F::multiply(out[v].x, F::plus_bit(t[i], flip));
            }
        }
    }

    [[gnu::noinline]] static Coordinate link_additions(const Affine *p, const Affine *q,
                                                       size_t vectors, Link *links) {
        Coordinate running = Base::one();
        for (size_t v = 0; v < vectors; ++v) push(running, links[v], p[v].x ^ q[v].x);
        return running;
    }

    [[gnu::noinline]] void add_chords(Coordinate running, Affine *p, const Affine *q,
                                      size_t vectors, const Link *links) const {
        for (size_t v = vectors; v-- > 0;) {
            const Element dx = p[v].x ^ q[v].x;
            const Element slope = F::multiply(p[v].y ^ q[v].y, pop(running, links[v], dx));
            const Element x = F::times_d(F::square(slope) ^ slope) ^ encoding_.a ^ dx;
            p[v] = {x, F::multiply(slope, q[v].x ^ x) ^ x ^ q[v].y};
        }
    }

    Encoding<F> encoding_;
    Element a_;
    const PointKernel &inverter_;
};

/// With `Doubling`, fields whose products are short take two vectors a step.
template <class Lanes, class Map, bool Doubling = false>
std::unique_ptr<LaneKernel> make_lane_kernel(const CurveSetup &setup, const Frame &frame,
                                             const PointKernel &inverter) {
    return std::unique_ptr<LaneKernel>(with_field(setup.field, [&]<size_t Id>() -> LaneKernel * {
        if constexpr (Doubling && fields[Id].base_words <= 2) {
            return new LaneKernelOf<Doubled<Lanes>, DoubledMap<Lanes, Map, Id>, Id>(frame, setup.a,
                                                                                    inverter);
        } else {
            return new LaneKernelOf<Lanes, Map, Id>(frame, setup.a, inverter);
        }
    }));
}

} // namespace msb::ecmh
