// The primes of the MuHash schemes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace msb::muhash {

/// A number in little-endian 64-bit words.
using Words = std::vector<uint64_t>;

enum class Origin { rfc3526, searched_safe_prime, searched_prime, bitcoin };

struct Modulus {
    size_t bits;
    Origin origin;
    /// The degree of the curve that the ECMH paper sets against this size, or 0.
    unsigned matching_degree;
    /// Its top bit is set, so one subtraction reduces any number of as many words.
    Words p;
};

/// By rising size.
const std::vector<Modulus> &moduli();

/// The prime of Bitcoin's MuHash3072, which is not among those.
const Modulus &bitcoin_modulus();

/// 2^exponent mod p.
Words power_of_two(size_t exponent, const Words &p);

/// Replaces x, which p does not divide, by 1/x mod p.
void invert_vartime(Words &x, const Words &p);

/// -1/p mod 2^64.
uint64_t negated_word_inverse(const Words &p);

[[nodiscard]] bool is_below_vartime(const Words &x, const Words &p);
[[nodiscard]] bool is_zero_vartime(const Words &x);

/// Turns an expanded element into a factor: x mod p, with 0 replaced by 1.
void make_factor_vartime(Words &x, const Words &p);

} // namespace msb::muhash
