// AdHash on the carries that hashing never produces, against GMP's plain integers.
#include "adhash/adhash.hpp"
#include "modular_support.hpp"

#include <gtest/gtest.h>

namespace {

using State = msb::adhash::AdHash<modular::IdentityHasher>;
constexpr size_t bits = 320;

void check(const std::vector<mpz_class> &values, const std::vector<int64_t> &counts) {
    mpz_class sum = 0;
    for (size_t i = 0; i < values.size(); ++i) sum += values[i] * (counts.empty() ? 1 : counts[i]);
    const mpz_class mask = (mpz_class(1) << bits) - 1;
    for (const auto &[method, sign] :
         {std::pair(&State::update<false>, 1), std::pair(&State::update_batch<false>, 1),
          std::pair(&State::update<true>, -1), std::pair(&State::update_batch<true>, -1)}) {
        State state(modular::host(), {}, bits, msb::adhash::Hashing::lanes, msb::Isa::portable);
        modular::feed(state, method, bits, values, counts.empty() ? nullptr : counts.data());
        EXPECT_EQ(modular::digest(state, bits), mpz_class(sign * sum & mask));
    }
}

TEST(AdHash, CarriesRunTheWholeLength) {
    const mpz_class ones = (mpz_class(1) << bits) - 1;
    check({ones, 1}, {});
    check({ones, 1, 0, 0, 1}, {});
    for (const size_t count : {1, 31, 32, 33, 100}) {
        check(std::vector<mpz_class>(count, ones), {});
        check(modular::runs_of_bits(count, bits), {});
        for (const int64_t times : {INT64_MIN, INT64_MAX, int64_t{-1}, int64_t{0}}) {
            check(std::vector<mpz_class>(count, ones), std::vector(count, times));
            check(modular::runs_of_bits(count, bits), std::vector(count, times));
        }
    }
}

} // namespace
