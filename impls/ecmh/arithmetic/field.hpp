// The field of a curve: the base field itself, or its extension by u^2 = u + 1.
#pragma once

#include "ecmh/arithmetic/packed_field.hpp"
#include "ecmh/arithmetic/sliced_field.hpp"

#include <type_traits>

namespace msb::ecmh {

/// Completes the representation that suits the lane type.
template <class Lanes, size_t Id,
          class Rep =
              std::conditional_t<Lanes::packed, PackedField<Lanes, Id>, SlicedField<Lanes, Id>>>
struct BaseField : Rep {
    using Element = typename Rep::Element;

    /// Only the shortest products are cheap enough for a call to matter everywhere.
    static constexpr bool inlined = Rep::W == 2 && Lanes::hardware;

    template <bool Inline = inlined>
    MSB_INLINE static Element multiply(const Element &a, const Element &b) {
        if constexpr (Inline) {
            return Rep::reduce(Rep::unreduced(Rep::product(a, b)));
        } else {
            return call_multiply(a, b);
        }
    }
    template <bool Inline = inlined> MSB_INLINE static Element square(const Element &a) {
        if constexpr (Inline) {
            return Rep::reduce(Rep::unreduced_square(a));
        } else {
            return call_square(a);
        }
    }

    /// A form that fits the input of a linear map.
    MSB_INLINE static Element for_map(const Element &a) {
        return Rep::spec.map_bits == 64 * Rep::W ? a : Rep::canonical(a);
    }

  private:
    [[gnu::noinline]] static Element call_multiply(const Element &a, const Element &b) {
        return multiply<true>(a, b);
    }
    [[gnu::noinline]] static Element call_square(const Element &a) { return square<true>(a); }
};

template <class LaneType, size_t Id> struct Field {
    using Lanes = LaneType;
    using Base = BaseField<Lanes, Id>;
    using Word = typename Lanes::Word;
    using Coordinate = typename Base::Element;

    static constexpr FieldSpec spec = fields[Id];
    static constexpr int degree = spec.degree;
    static constexpr int W = spec.base_words;
    using Element = Terms<Lanes, Coordinate, degree>;

    MSB_INLINE static Element splat(const Limbs &limbs) {
        Element a;
        MSB_UNROLL for (int i = 0; i < degree; ++i) a[i] = Base::splat(limbs.w + i * W);
        return a;
    }
    MSB_INLINE static Element load(const uint64_t *words, size_t stride = 1) {
        Element a;
        MSB_UNROLL for (int i = 0; i < degree; ++i) {
            a[i] = Base::load(words + stride * i * W, stride);
        }
        return a;
    }
    /// Loads hashed bits, without those that lie outside the field.
    MSB_INLINE static Element load_hashed(const uint64_t *words, size_t stride = 1) {
        Element a = load(words, stride);
        MSB_UNROLL for (int i = 0; i < degree; ++i) a[i] = Base::truncated(a[i]);
        return a;
    }
    /// Stores lane 0.
    MSB_INLINE static void store(uint64_t *words, const Element &a) {
        MSB_UNROLL for (int i = 0; i < degree; ++i) Base::store(words + i * W, a[i]);
    }

    MSB_INLINE static Element one() { return {{Base::one()}}; }
    /// Adds 1 in the lanes where the lowest bit of `bits` is set.
    MSB_INLINE static Element plus_bit(Element a, Word bits) {
        a[0][0] ^= bits & Lanes::splat(1);
        return a;
    }

    MSB_INLINE static Element canonical(const Element &a) {
        Element r;
        MSB_UNROLL for (int i = 0; i < degree; ++i) r[i] = Base::canonical(a[i]);
        return r;
    }
    MSB_INLINE static Element times_z(const Element &a) {
        Element r;
        MSB_UNROLL for (int i = 0; i < degree; ++i) r[i] = Base::times_z(a[i]);
        return r;
    }
    MSB_INLINE static Element times_d(const Element &a) {
        Element r;
        MSB_UNROLL for (int i = 0; i < degree; ++i) r[i] = Base::times_d(a[i]);
        return r;
    }

    /// Whether lane 0 is zero.
    MSB_INLINE static bool is_zero(const Element &a) {
        Word bits{};
        MSB_UNROLL for (int i = 0; i < degree; ++i) bits = bits | Base::any_bit(a[i]);
        return Lanes::first(bits) == 0;
    }

    MSB_INLINE static Element scale(const Element &a, const Coordinate &factor) {
        Element r;
        MSB_UNROLL for (int i = 0; i < degree; ++i) r[i] = Base::multiply(a[i], factor);
        return r;
    }

    MSB_INLINE static Element multiply(const Element &a, const Element &b) {
        if constexpr (degree == 1) {
            return {{Base::multiply(a[0], b[0])}};
        } else if constexpr (Base::inlined) {
            const auto low = Base::product(a[0], b[0]);
            return {{Base::reduce(Base::unreduced(low ^ Base::product(a[1], b[1]))),
                     Base::reduce(Base::unreduced(low ^ Base::product(a[0] ^ a[1], b[0] ^ b[1])))}};
        } else {
            const Coordinate low = Base::multiply(a[0], b[0]);
            return {
                {low ^ Base::multiply(a[1], b[1]), low ^ Base::multiply(a[0] ^ a[1], b[0] ^ b[1])}};
        }
    }

    MSB_INLINE static Element square(const Element &a) {
        Element r;
        MSB_UNROLL for (int i = 0; i < degree; ++i) r[i] = Base::square(a[i]);
        if constexpr (degree == 2) r[0] = r[0] ^ r[1];
        return r;
    }

    /// An element of the base field that is zero only if `a` is. Only norms are ever inverted.
    MSB_INLINE static Coordinate norm(const Element &a) {
        if constexpr (degree == 1) {
            return a[0];
        } else {
            return Base::reduce(Base::unreduced(Base::product(a[0], a[1])) ^
                                Base::unreduced_square(a[0] ^ a[1]));
        }
    }

    /// k/a, given k/norm(a).
    MSB_INLINE static Element inverse_from_norm(const Element &a, const Coordinate &inverse) {
        if constexpr (degree == 1) {
            return {{inverse}};
        } else {
            return scale({{a[0] ^ a[1], a[1]}}, inverse);
        }
    }
};

} // namespace msb::ecmh
