#include "rsa/ufo.hpp"

#include <array>

namespace msb::rsa {
namespace {

// A top byte of ff gives the product its full length. Without small factors the parts are coprime
// and the base is a unit, and a prime part would be of no use.
std::vector<mpz_class> draw_parts() {
    const mpz_class fixed_bits = (mpz_class(0xff) << (ufo_part_bits - 8)) + 1;
    std::vector<mpz_class> parts;
    for (uint32_t counter = 0; parts.size() < ufo_part_count; ++counter) {
        std::array<uint8_t, sizeof counter> seed{};
        accumulator::store_big_endian(counter, seed.data());
        mpz_class part = shake_integer("msetbench rsa ufo", seed, ufo_part_bits / 8) | fixed_bits;
        if (!has_small_factor(part) && mpz_probab_prime_p(part.get_mpz_t(), 1) == 0) {
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

} // namespace

const Parts &ufo_parts() {
    static const Parts parts(draw_parts());
    return parts;
}

} // namespace msb::rsa
