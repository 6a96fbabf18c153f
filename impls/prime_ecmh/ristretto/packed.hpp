// The field of 2^255 - 19 with one value in each lane of a vector, in ten limbs that have 26 and 25
// bits by turns. A limb exceeds its bits by less than 2^10, so 19 times an even one and 38 times an
// odd one fit in 32 bits, and a column of products is below 2^60.
//
// Lanes has a vector `Vec` of `count` 64-bit words, `product` of the words' low halves, and
// `opaque`, which returns its argument but hides from the compiler what is known of its bits.
#pragma once

#include "prime_ecmh/ristretto/powers.hpp"

namespace msb::prime_ecmh::ristretto {

template <class Lanes> struct Packed {
    using Vec = typename Lanes::Vec;
    Vec v[10];

    /// The lanes from `count` on are 0.
    static Packed gather(const Element *values, size_t count) {
        Packed packed{};
        for (size_t lane = 0; lane < count; ++lane) {
            for (int i = 0; i < 5; ++i) {
                packed.v[2 * i][lane] = values[lane].v[i] & ((1U << 26) - 1);
                packed.v[2 * i + 1][lane] = values[lane].v[i] >> 26;
            }
        }
        return packed;
    }
    void scatter(Element *values, size_t count) const {
        for (size_t lane = 0; lane < count; ++lane) {
            for (int i = 0; i < 5; ++i)
                values[lane].v[i] = v[2 * i][lane] + (v[2 * i + 1][lane] << 26);
        }
    }

    [[gnu::noinline]] friend Packed operator*(const Packed &a, const Packed &b) {
        Packed sum{};
        _Pragma("GCC unroll 10") for (int j = 0; j < 10; ++j) {
            const Vec wrapped = scaled(b.v[j], 19);
            _Pragma("GCC unroll 10") for (int i = 0; i < 10; ++i) {
                const Vec left = i % 2 == 1 && j % 2 == 1 ? a.v[i] + a.v[i] : a.v[i];
                sum.accumulate(i + j, left, i + j < 10 ? b.v[j] : wrapped);
            }
        }
        sum.carry();
        return sum;
    }

    [[gnu::always_inline]] friend Packed square(const Packed &given) {
        Vec a[10];
        _Pragma("GCC unroll 10") for (int i = 0; i < 10; ++i) a[i] = Lanes::opaque(given.v[i]);
        Packed sum{};
        _Pragma("GCC unroll 10") for (int j = 9; j >= 0; --j) {
            const bool odd = j % 2 == 1;
            const Vec twice = a[j] + a[j], wrapped = scaled(a[j], odd ? 38 : 19);
            _Pragma("GCC unroll 10") for (int i = 0; i < 10; ++i) {
                if (i > j) continue;
                // A product counts twice off the diagonal, and twice again if both limbs are odd.
                // The limb j brings one 2 if it is odd, or off the diagonal and not wrapped.
                const int twos = int{i != j} + int{odd && i % 2 == 1};
                const bool wraps = i + j >= 10;
                const int brought = int{wraps ? odd : twos != 0};
                sum.accumulate(i + j, twos > brought ? a[i] + a[i] : a[i],
                               wraps ? wrapped : (brought == 1 ? twice : a[j]));
            }
        }
        sum.carry();
        return sum;
    }

    [[gnu::noinline]] friend Packed squared(const Packed &a, int times) {
        Packed power = a;
        for (int i = 0; i < times; ++i) power = square(power);
        return power;
    }

  private:
    [[gnu::always_inline]] static Vec scaled(Vec a, uint64_t factor) {
        return Lanes::opaque(Lanes::product(a, Vec{} + factor));
    }
    [[gnu::always_inline]] void accumulate(int column, Vec a, Vec b) {
        v[column % 10] = Lanes::opaque(v[column % 10] + Lanes::product(a, b));
    }
    [[gnu::always_inline]] void carry_from(int i) {
        const int bits = 26 - i % 2;
        const Vec high = v[i] >> bits;
        v[i] &= (uint64_t{1} << bits) - 1;
        // No product wraps into the last column, so its carry is below 2^30.
        v[(i + 1) % 10] += i == 9 ? scaled(high, 19) : high;
    }
    /// Two chains, side by side.
    [[gnu::always_inline]] void carry() {
        _Pragma("GCC unroll 6") for (int i = 0; i < 6; ++i) {
            carry_from(i);
            carry_from((i + 5) % 10);
        }
    }
};

/// A `Powers`
template <class Lanes> void packed_powers(Element *values, size_t count) {
    using Field = Packed<Lanes>;
    constexpr size_t lanes = Lanes::count;
    for (; count >= 2 * lanes; values += 2 * lanes, count -= 2 * lanes) {
        const auto [first, second] = power_p58(
            Pair<Field>{Field::gather(values, lanes), Field::gather(values + lanes, lanes)});
        first.scatter(values, lanes);
        second.scatter(values + lanes, lanes);
    }
    for (size_t i = 0; i < count; i += lanes) {
        const size_t used = count - i < lanes ? count - i : lanes;
        power_p58(Field::gather(values + i, used)).scatter(values + i, used);
    }
}

} // namespace msb::prime_ecmh::ristretto
