#include "rsa/primes.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <optional>
#include <vector>

namespace msb::rsa {
namespace {

/// It leaves one odd number in eight. Doubling it would save about as much in tests as it costs.
constexpr uint32_t sieve_bound = 8192;
/// Odd numbers sieved at once. Over 99 searches in 100 end in the first window.
constexpr uint32_t window = 512;

/// Primes whose product fits a word, so that they share one long division.
struct Bundle {
    unsigned long product = 1;
    std::vector<uint32_t> primes;
};

std::vector<Bundle> make_bundles() {
    std::vector<Bundle> bundles(1);
    std::vector<bool> composite(sieve_bound);
    for (uint32_t prime = 3; prime < sieve_bound; prime += 2) {
        if (composite[prime]) continue;
        for (uint32_t i = prime * prime; i < sieve_bound; i += prime) composite[i] = true;
        if (bundles.back().product > ULONG_MAX / prime) bundles.emplace_back();
        bundles.back().product *= prime;
        bundles.back().primes.push_back(prime);
    }
    return bundles;
}

/// Entry i says that first + 2i is a proper multiple of a small prime.
std::array<bool, window> sieve(const mpz_class &first) {
    static const std::vector<Bundle> bundles = make_bundles();
    std::array<bool, window> struck{};
    if (first < sieve_bound) return struck; // The small primes would strike themselves.
    for (const Bundle &bundle : bundles) {
        const unsigned long to_multiple = mpz_cdiv_ui(first.get_mpz_t(), bundle.product);
        for (const uint32_t prime : bundle.primes) {
            // An odd distance leads to an even multiple, and the next one is odd.
            const auto distance = static_cast<uint32_t>(to_multiple % prime);
            for (uint32_t i = (distance + distance % 2 * prime) / 2; i < window; i += prime) {
                struck[i] = true;
            }
        }
    }
    return struck;
}

/// The least prime among `count` odd numbers from `first` on.
std::optional<mpz_class> first_prime(mpz_class first, uint64_t count) {
    mpz_class candidate;
    for (uint64_t done = 0; done < count; done += window, first += 2 * window) {
        const std::array<bool, window> struck = sieve(first);
        for (uint32_t i = 0; i < std::min<uint64_t>(window, count - done); ++i) {
            if (struck[i]) continue;
            candidate = first + 2 * i;
            // Up to 24 rounds mean Baillie-PSW alone, which draws no random bases.
            if (mpz_probab_prime_p(candidate.get_mpz_t(), 24) != 0) return candidate;
        }
    }
    return std::nullopt;
}

} // namespace

mpz_class prime_representative_vartime(const mpz_class &hash, unsigned width) {
    for (;; ++width) {
        if (auto prime = first_prime((hash << width) + 1, (uint64_t{1} << width) / 2)) {
            return *prime;
        }
    }
}

} // namespace msb::rsa
