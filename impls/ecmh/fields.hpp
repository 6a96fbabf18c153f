// The binary fields. Kernels are compiled once for each; a curve's a and b are run-time data.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::ecmh {

/// The base field GF(2)[z]/(z^m + z^taps[0] + ... + 1) with m odd, or, if `degree` is 2, its
/// extension by u^2 = u + 1. An element is `degree` coordinates in the base field.
struct FieldSpec {
    constexpr FieldSpec(int base_bits, int coordinates, int high, int middle = 0, int low = 0)
        : m(base_bits), degree(coordinates), taps{high, middle, low, 0},
          tap_count(middle == 0 ? 2 : 4), base_words((m + 63) / 64), words(degree * base_words),
          base_bytes((m + 7) / 8), bytes(degree * base_bytes),
          map_bits(base_bytes == 8 * base_words ? 64 * base_words : m) {}

    int m;
    int degree;
    int taps[4]; // Falling, and ending with 0
    int tap_count;
    int base_words;
    int words;
    int base_bytes;
    int bytes;
    /// The input bits of a linear map: whole words if that costs no extra byte, which saves
    /// reducing the input fully.
    int map_bits;
};

/// The last two are in no scheme. They are small enough for tests to try every case.
enum FieldId : size_t { f254, f163, f193, f233, f239, f283, f409, f571, toy7, toy6, field_count };

inline constexpr FieldSpec fields[field_count] = {
    {127, 2, 63},       {163, 1, 7, 6, 3}, {193, 1, 15},       {233, 1, 74}, {239, 1, 158},
    {283, 1, 12, 7, 5}, {409, 1, 87},      {571, 1, 10, 5, 2}, {7, 1, 1},    {3, 2, 1}};

inline constexpr int max_words = 9;

/// Room for an element of any field: the coordinates in turn, each as little-endian words.
struct Limbs {
    uint64_t w[max_words];
};

} // namespace msb::ecmh
