// BLS12-381's scalar field and first group, as values over blst's C interface.
#pragma once

#include "accumulator/bytes.hpp"

#include <blst.h>

#include <array>

namespace msb::nguyen {

using accumulator::ByteView;

inline constexpr size_t scalar_bytes = 32;
inline constexpr size_t point_bytes = 48;
using ScalarBytes = std::array<uint8_t, scalar_bytes>; ///< Big-endian

/// An integer mod r, the order of the groups. It starts as 0.
struct Scalar {
    blst_fr raw{};

    static Scalar of(uint64_t small);
    /// Nothing unless the 32 bytes are below r.
    static std::optional<Scalar> read(const uint8_t *in);
    void write(uint8_t *out) const;
    /// Little-endian, as blst's point multiplications take it.
    [[nodiscard]] blst_scalar digits() const;
    /// That of 0 is 0.
    [[nodiscard]] Scalar inverse() const;

    friend bool operator==(const Scalar &a, const Scalar &b) {
        return std::memcmp(&a.raw, &b.raw, sizeof a.raw) == 0;
    }
    friend Scalar operator+(Scalar a, const Scalar &b) {
        blst_fr_add(&a.raw, &a.raw, &b.raw);
        return a;
    }
    friend Scalar operator-(Scalar a, const Scalar &b) {
        blst_fr_sub(&a.raw, &a.raw, &b.raw);
        return a;
    }
    friend Scalar operator*(Scalar a, const Scalar &b) {
        blst_fr_mul(&a.raw, &a.raw, &b.raw);
        return a;
    }
};

/// A point of G1. It starts as the point at infinity.
struct Point {
    blst_p1 raw{};

    static Point generator() { return {*blst_p1_generator()}; }
    /// Nothing unless the bytes are the compressed form of a point of G1, which may be infinity.
    static std::optional<Point> read(ByteView bytes);
    void write(uint8_t *out) const { blst_p1_compress(out, &raw); }
    [[nodiscard]] bool is_infinity() const { return blst_p1_is_inf(&raw); }
    [[nodiscard]] blst_p1_affine affine() const;

    friend Point operator+(Point a, const Point &b) {
        blst_p1_add_or_double(&a.raw, &a.raw, &b.raw);
        return a;
    }
    friend Point operator-(const Point &a, Point b) {
        blst_p1_cneg(&b.raw, true);
        return a + b;
    }
    friend Point operator*(const Scalar &factor, const Point &point);
};

/// The sum of factors[i] times points[i]. There must be a point for each factor.
[[nodiscard]] Point combine_vartime(std::span<const Scalar> factors,
                                    std::span<const blst_p1_affine> points);

} // namespace msb::nguyen
