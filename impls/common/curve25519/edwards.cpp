// Extended coordinates are from Hisil, Wong, Carter and Dawson, "Twisted Edwards curves revisited".
#include "common/curve25519/edwards.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace msb::curve25519 {
namespace {

using Addend = Multiples::Addend;

constexpr Element twice_d = tight(edwards_d + edwards_d);

/// An Addend with Z = 1.
struct AffineAddend {
    Element sum, difference, t2d;
};

/// (E/G, H/F): a sum before its last products, of which a doubling needs only three.
struct Completed {
    Element e, f, g, h;

    [[nodiscard, gnu::flatten]] Point point() const { return {e * f, g * h, f * g, e * h}; }
};

Addend addend(const Point &p) { return {p.y + p.x, p.y - p.x, p.t * twice_d, p.z + p.z}; }

template <class Term> [[gnu::flatten]] Completed add(const Point &p, const Term &q) {
    const Element a = (p.y - p.x) * q.difference, b = (p.y + p.x) * q.sum, c = p.t * q.t2d;
    Element z2 = p.z + p.z;
    if constexpr (std::is_same_v<Term, Addend>) z2 = p.z * q.z2;
    return {b - a, z2 - c, z2 + c, b + a};
}

/// 2^times p
[[gnu::flatten]] Completed doubled(Completed p, int times) {
    for (int i = 0; i < times; ++i) {
        const Element x = p.e * p.f, y = p.g * p.h, z = p.f * p.g;
        const Element xx = square(x), yy = square(y), zz = square(z);
        p.h = xx + yy;
        p.e = p.h - square(x + y);
        p.g = xx - yy;
        p.f = zz + zz + p.g;
    }
    return p;
}

Completed completed(const Point &p) { return {p.x, p.z, p.z, p.y}; }

/// Digits from -8 to 8 in base 16.
std::array<int8_t, 64> digits_of(const Words &scalar) {
    std::array<int8_t, 64> digits{};
    int carry = 0;
    for (int i = 0; i < 64; ++i) {
        const int digit = static_cast<int>(scalar.w[i / 16] >> 4 * (i % 16) & 15) + carry;
        carry = i == 63 ? 0 : (digit + 8) >> 4;
        digits[i] = static_cast<int8_t>(digit - 16 * carry);
    }
    return digits;
}

/// Hidden from the optimizer, which might turn it into a branch.
uint64_t mask_if(bool condition) {
    uint64_t mask = -uint64_t{condition};
    asm("" : "+r"(mask));
    return mask;
}

/// digit P, given P to 8 P. It reads the whole table.
template <class Term> Term select(const Term *table, int8_t digit) {
    using Pair = uint64_t __attribute__((vector_size(16)));
    constexpr size_t pairs = (sizeof(Term) + sizeof(Pair) - 1) / sizeof(Pair);
    // If the number of limbs is odd, the last pair overlaps the one before it.
    const auto offset = [](size_t j) { return std::min(16 * j, sizeof(Term) - 16); };
    const uint64_t negative = mask_if(digit < 0);
    const uint64_t magnitude = (static_cast<uint64_t>(int64_t{digit}) ^ negative) - negative;

    Pair chosen[pairs] = {};
    for (uint64_t i = 0; i < 8; ++i) {
        const uint64_t mask = mask_if(magnitude == i + 1);
        _Pragma("GCC unroll 10") for (size_t j = 0; j < pairs; ++j) {
            Pair pair;
            std::memcpy(&pair, reinterpret_cast<const char *>(table + i) + offset(j), sizeof pair);
            chosen[j] |= pair & mask;
        }
    }
    Term term;
    for (size_t j = 0; j < pairs; ++j) {
        std::memcpy(reinterpret_cast<char *>(&term) + offset(j), chosen + j, sizeof(Pair));
    }

    const uint64_t identity = mask_if(magnitude == 0) & 1;
    term.sum.v[0] |= identity;
    term.difference.v[0] |= identity;
    if constexpr (std::is_same_v<Term, Addend>) term.z2.v[0] |= 2 * identity;
    const Element minus_t2d = zero - term.t2d;
    for (int i = 0; i < 5; ++i) {
        const uint64_t swap = (term.sum.v[i] ^ term.difference.v[i]) & negative;
        term.sum.v[i] ^= swap;
        term.difference.v[i] ^= swap;
        term.t2d.v[i] ^= (term.t2d.v[i] ^ minus_t2d.v[i]) & negative;
    }
    return term;
}

/// Row i has 1 to 8 times 256^i B.
struct GeneratorTable {
    GeneratorTable() {
        Point power = generator();
        for (auto &row : rows) {
            Point multiple;
            for (AffineAddend &entry : row) {
                multiple = multiple + power;
                const Element inverse_z = inverse(multiple.z);
                const Element x = multiple.x * inverse_z, y = multiple.y * inverse_z;
                entry = {y + x, y - x, x * y * twice_d};
            }
            power = doubled(completed(power), 8).point();
        }
    }
    AffineAddend rows[32][8]{};
};

} // namespace

Point operator+(const Point &p, const Point &q) { return add(p, addend(q)).point(); }

Point times(const Point &p, uint64_t count) {
    if (count == 0) return {};
    const Addend term = addend(p);
    Completed sum = completed(p);
    for (int bit = static_cast<int>(std::bit_width(count)) - 2; bit >= 0; --bit) {
        sum = doubled(sum, 1);
        if ((count >> bit & 1) != 0) sum = add(sum.point(), term);
    }
    return sum.point();
}

std::optional<Point> decompress(const Words &bytes) {
    const Element y = load(bytes), yy = square(y);
    const Element numerator = yy - one;
    const InverseRoot root = inverse_root(numerator * (edwards_d * yy + one));
    if (!root.is_square) return std::nullopt;
    const Element x = with_parity(numerator * root.value, (bytes.w[3] & top_bit) != 0);
    const Point p = {x, y, one, x * y};
    return std::ranges::equal(compress(p, one).w, bytes.w) ? std::optional(p) : std::nullopt;
}

Words compress(const Point &p, const Element &inverse_z) {
    Words bytes = store(p.y * inverse_z);
    bytes.w[3] |= top_bit * is_odd(p.x * inverse_z);
    return bytes;
}

Point generator() { return *decompress(store(Element{{4}} * inverse({{5}}))); }

Point times_generator(const Words &scalar) {
    static const GeneratorTable table;
    const std::array<int8_t, 64> digits = digits_of(scalar);
    Completed sum = completed({});
    for (int i = 0; i < 32; ++i) sum = add(sum.point(), select(table.rows[i], digits[2 * i + 1]));
    sum = doubled(sum, 4);
    for (int i = 0; i < 32; ++i) sum = add(sum.point(), select(table.rows[i], digits[2 * i]));
    return sum.point();
}

Multiples::Multiples(const Point &base) : table_{addend(base)} {
    Point multiple = base;
    for (int i = 1; i < 8; ++i) {
        multiple = add(multiple, table_[0]).point();
        table_[i] = addend(multiple);
    }
}

Point Multiples::times(const Words &scalar) const {
    const std::array<int8_t, 64> digits = digits_of(scalar);
    Completed sum = add({}, select(table_, digits[63]));
    for (int i = 62; i >= 0; --i) sum = add(doubled(sum, 4).point(), select(table_, digits[i]));
    return sum.point();
}

bool has_small_order(const Point &p) { return is_zero(doubled(completed(p), 2).e); }

} // namespace msb::curve25519
