// Barić and Pfitzmann's prime representatives.
#pragma once

#include <gmpxx.h>

#include <bit>

namespace msb::rsa {

/// The room that an exponent has for its suffix. A suffix outgrows it only in a gap of 2^23 between
/// primes, over 200 times Cramér's bound for these lengths.
inline constexpr size_t suffix_bytes = 3;

/// The paper's width: the logarithm of twice the length of the modulus, rounded up.
constexpr unsigned suffix_bits(size_t modulus_bits) { return std::bit_width(2 * modulus_bits - 1); }

/// The least odd prime 2^t hash + d with d < 2^t, for the least t >= `width` that has one.
mpz_class prime_representative_vartime(const mpz_class &hash, unsigned width);

} // namespace msb::rsa
