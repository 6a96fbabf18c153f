#include "ecmh/constants.hpp"

#include <algorithm>
#include <bit>

namespace msb::ecmh {
namespace {

constexpr Limbs one = {{1}};
constexpr Limbs z = {{2}};
constexpr Limbs z_squared_plus_z = {{6}};
constexpr Limbs d = {{7}};

Limbs operator^(Limbs a, const Limbs &b) {
    for (int i = 0; i < max_words; ++i) a.w[i] ^= b.w[i];
    return a;
}

void set_bit(Limbs &limbs, size_t i, bool value) { limbs.w[i / 64] |= uint64_t{value} << i % 64; }

Limbs from_hex(std::string_view text) {
    Limbs limbs{};
    for (size_t i = 0; i < text.size(); ++i) {
        const uint64_t digit = std::string_view("0123456789abcdef").find(text[text.size() - 1 - i]);
        limbs.w[i / 16] |= digit << 4 * (i % 16);
    }
    return limbs;
}

/// The element with these coordinates.
Limbs join(const FieldSpec &field, Limbs first, const Limbs &second) {
    if (field.degree == 2) std::copy_n(second.w, field.base_words, first.w + field.base_words);
    return first;
}

Limbs squared(const BaseArithmetic &base, Limbs a, int times) {
    for (int i = 0; i < times; ++i) a = base.square(a);
    return a;
}

/// first, first ratio, first ratio^2, ...
Columns progression(const BaseArithmetic &base, Limbs first, const Limbs &ratio, size_t count) {
    Columns terms(count);
    for (Limbs &term : terms) {
        term = first;
        first = base.multiply(first, ratio);
    }
    return terms;
}

} // namespace

Columns multi_square(FieldId field, int times) {
    const BaseArithmetic base = base_arithmetic(field);
    return progression(base, one, squared(base, z, times), fields[field].map_bits);
}

Constants::Constants(const Curve &curve)
    : id_(curve.field), field_(fields[id_]), base_(base_arithmetic(id_)),
      a_{from_hex(curve.a), from_hex(curve.a_times_u)},
      sqrt_b_(squared(base_, from_hex(curve.b), field_.m - 1)), inverse_d_(inverse(d)) {
    for (const Limbs &power : progression(base_, one, z, field_.m)) {
        const size_t i = half_traces_.size();
        Limbs sum = power;
        if (i > 0 && i % 2 == 0) {
            sum = base_.square(half_traces_[i / 2]); // H commutes with squaring
        } else {
            for (int term = 0; term < field_.m / 2; ++term) sum = squared(base_, sum, 2) ^ power;
        }
        half_traces_.push_back(sum);
        // H(v)^2 + H(v) = v + Tr(v)
        set_bit(traces_, i, (base_.square(sum) ^ sum ^ power).w[0] != 0);
    }
}

CurveSetup Constants::setup() const {
    CurveSetup setup{};
    setup.field = id_;
    setup.a = join(field_, a_[0], a_[1]);
    setup.sqrt_b = sqrt_b_;
    setup.inverse_d = inverse_d_;
    setup.frame = frame(Scale::one);
    return setup;
}

Frame Constants::frame(Scale scale) const {
    const Limbs s = scale == Scale::d ? d : one;
    Frame frame{};
    frame.k =
        base_.multiply(base_.multiply(s, d), base_.multiply(sqrt_b_, inverse(z_squared_plus_z)));
    frame.a = join(field_, base_.multiply(s, a_[0]), base_.multiply(s, a_[1]));
    frame.trace_a = trace_of(a_[field_.degree - 1]);
    // The forms cover whole words, so they apply to elements that are not fully reduced.
    const size_t bits = 64 * field_.base_words;
    const Columns powers = progression(base_, scale == Scale::d ? inverse_d_ : one, z, bits + 1);
    for (size_t i = 0; i < bits; ++i) {
        set_bit(frame.trace, i, trace_of(powers[i]));
        set_bit(frame.trace_z, i, trace_of(powers[i + 1]));
    }
    return frame;
}

Columns Constants::half_trace(Scale scale) const {
    Columns columns = progression(base_, scale == Scale::d ? inverse_d_ : one, z, field_.map_bits);
    for (Limbs &column : columns) column = half_trace_of(column);
    return columns;
}

Limbs Constants::inverse(const Limbs &a) const {
    Limbs power = a; // a^(2^i - 1)
    for (int i = 1; i < field_.m - 1; ++i) power = base_.multiply(base_.square(power), a);
    return base_.square(power);
}

Limbs Constants::half_trace_of(const Limbs &v) const {
    Limbs sum{};
    for (int word = 0; word < field_.base_words; ++word) {
        for (uint64_t bits = v.w[word]; bits != 0; bits &= bits - 1) {
            sum = sum ^ half_traces_[64 * word + std::countr_zero(bits)];
        }
    }
    return sum;
}

bool Constants::trace_of(const Limbs &v) const {
    uint64_t sum = 0;
    for (int i = 0; i < field_.base_words; ++i) sum ^= v.w[i] & traces_.w[i];
    return std::popcount(sum) % 2 == 1;
}

} // namespace msb::ecmh
