// The arithmetic that builds the tables.
#include "ecmh/arithmetic/field.hpp"
#include "ecmh/backends/portable.hpp"
#include "ecmh/kernel.hpp"

namespace msb::ecmh {
namespace {

struct Portable : PortableLane<Portable> {};

template <class Base> Limbs limbs_of(const typename Base::Element &a) {
    Limbs limbs{};
    Base::store(limbs.w, Base::canonical(a));
    return limbs;
}

} // namespace

BaseArithmetic base_arithmetic(FieldId field) {
    return with_field(field, []<size_t Id>() -> BaseArithmetic {
        using Base = BaseField<Portable, Id>;
        return {[](const Limbs &a, const Limbs &b) {
                    return limbs_of<Base>(Base::multiply(Base::load(a.w), Base::load(b.w)));
                },
                [](const Limbs &a) { return limbs_of<Base>(Base::square(Base::load(a.w))); }};
    });
}

} // namespace msb::ecmh
