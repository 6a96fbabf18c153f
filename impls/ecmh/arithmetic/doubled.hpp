// Two vectors as one lane type. Each step of a kernel is a long chain of dependent instructions,
// and a second chain beside it keeps the vector units busy.
#pragma once

#include "ecmh/arithmetic/field.hpp"
#include "ecmh/kernel.hpp"

namespace msb::ecmh {

template <class Half> struct Doubled {
    struct Word {
        typename Half::Word a, b;

        MSB_INLINE Word operator^(const Word &other) const { return {a ^ other.a, b ^ other.b}; }
        MSB_INLINE Word operator&(const Word &other) const { return {a & other.a, b & other.b}; }
        MSB_INLINE Word operator|(const Word &other) const { return {a | other.a, b | other.b}; }
        MSB_INLINE Word operator~() const { return {~a, ~b}; }
        MSB_INLINE Word operator<<(int bits) const { return {a << bits, b << bits}; }
        MSB_INLINE Word operator>>(int bits) const { return {a >> bits, b >> bits}; }
        MSB_INLINE void operator^=(const Word &other) { *this = *this ^ other; }
    };
    using Wide = Terms<Doubled, typename Half::Wide, 2>;
    static constexpr size_t count = 2 * Half::count;
    static constexpr bool packed = false;
    static constexpr bool hardware = true;

    MSB_INLINE static Word splat(uint64_t value) {
        return {Half::splat(value), Half::splat(value)};
    }
    MSB_INLINE static Word load(const uint64_t *words) {
        return {Half::load(words), Half::load(words + Half::count)};
    }
    MSB_INLINE static uint64_t first(const Word &w) { return Half::first(w.a); }

    MSB_INLINE static Wide multiply(const Word &x, const Word &y) {
        return {{Half::multiply(x.a, y.a), Half::multiply(x.b, y.b)}};
    }
    MSB_INLINE static Word low(const Wide &w) { return {Half::low(w[0]), Half::low(w[1])}; }
    MSB_INLINE static Word high(const Wide &w) { return {Half::high(w[0]), Half::high(w[1])}; }
    MSB_INLINE static void square(const Word &w, Word &low_half, Word &high_half) {
        Half::square(w.a, low_half.a, high_half.a);
        Half::square(w.b, low_half.b, high_half.b);
    }
    MSB_INLINE static Word parity(const Word &w) { return {Half::parity(w.a), Half::parity(w.b)}; }

    template <size_t Distance> MSB_INLINE static Word swapped(const Word &w) {
        if constexpr (Distance == Half::count) {
            return {w.b, w.a};
        } else {
            return {Half::template swapped<Distance>(w.a), Half::template swapped<Distance>(w.b)};
        }
    }
};

/// Applies `Map`, which works on vectors of `Half`, to Doubled<Half>.
template <class Half, class Map, size_t Id> struct DoubledMap {
    template <int W> static constexpr int tile = Map::template tile<W> / 2;

    template <class Base, int N>
    MSB_INLINE static void apply(const LinearMap &map, typename Base::Element *values) {
        typename BaseField<Half, Id>::Element halves[2 * N];
        MSB_UNROLL for (int v = 0; v < N; ++v) {
            MSB_UNROLL for (int i = 0; i < Base::W; ++i) {
                halves[2 * v][i] = values[v][i].a;
                halves[2 * v + 1][i] = values[v][i].b;
            }
        }
        Map::template apply<BaseField<Half, Id>, 2 * N>(map, halves);
        MSB_UNROLL for (int v = 0; v < N; ++v) {
            MSB_UNROLL for (int i = 0; i < Base::W; ++i) {
                values[v][i] = {halves[2 * v][i], halves[2 * v + 1][i]};
            }
        }
    }
};

} // namespace msb::ecmh
