#include "ifma.hpp"

#include <cstdint>
#include <cstring>

void software_lanes::multiply_add(void *sum, const void *a, const void *b, bool high) {
    constexpr uint64_t mask = (uint64_t{1} << 52) - 1;
    uint64_t sums[8], x[8], y[8];
    std::memcpy(sums, sum, sizeof sums);
    std::memcpy(x, a, sizeof x);
    std::memcpy(y, b, sizeof y);
    for (int lane = 0; lane < 8; ++lane) {
        const __uint128_t product = static_cast<__uint128_t>(x[lane] & mask) * (y[lane] & mask);
        sums[lane] += static_cast<uint64_t>(high ? product >> 52 : product) & mask;
    }
    std::memcpy(sum, sums, sizeof sums);
}
