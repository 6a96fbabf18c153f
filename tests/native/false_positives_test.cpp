// The plugin's filters at a k so small that false positives can be counted.
#include "bloom/filter.hpp"
#include "bloom/indices.hpp"
#include "bloom/nyberg.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace {

using namespace msb;
using namespace msb::accumulator;
using namespace msb::bloom;

msb_host heap_host() {
    msb_host host{};
    host.allocate = [](void *, size_t size) { return ::operator new(size); };
    host.release = [](void *, void *memory, size_t) { ::operator delete(memory); };
    return host;
}

/// A call whose items are consecutive numbers, with room for a verdict on each.
class Numbers {
  public:
    Numbers(uint64_t first, size_t count) : numbers_(count), verdicts_(count) {
        std::iota(numbers_.begin(), numbers_.end(), first);
        for (size_t i = 0; i < count; ++i) {
            items_.push_back({reinterpret_cast<const uint8_t *>(&numbers_[i]), sizeof(uint64_t)});
            outputs_.push_back({&verdicts_[i], 1, 0});
        }
        call_.count = count;
        call_.items = items_.data();
        call_.outputs = outputs_.data();
    }
    [[nodiscard]] sdk::Call call() const { return sdk::Call(&call_); }
    [[nodiscard]] size_t accepted() const { return std::ranges::count(verdicts_, 1); }

  private:
    std::vector<uint64_t> numbers_;
    Bytes verdicts_;
    std::vector<msb_bytes> items_;
    std::vector<msb_buffer> outputs_;
    msb_call call_{};
};

/// The share of non-members that full filters accept. Many filters, as theory gives the mean.
template <class Indices>
double measured_rate(const typename Indices::Kind &kind, uint32_t k, size_t members) {
    constexpr size_t filters = 400, strangers = 400;
    const msb_host host = heap_host();
    Filter<Indices> filter(sdk::Host(&host), {}, "toy", k, kind);
    size_t accepted = 0;
    for (uint64_t i = 0; i < filters; ++i) {
        const Numbers set(i << 32, members), others((i << 32) + members, strangers);
        filter.build(set.call());
        filter.verify(set.call());
        EXPECT_EQ(set.accepted(), members);
        filter.verify(others.call());
        accepted += others.accepted();
    }
    return static_cast<double>(accepted) / (filters * strangers);
}

// The standard errors are 2% to 3% of the rate. One index more or less would halve or double it.
constexpr double tolerance = 0.08;

template <class Indices> void expect_bloom_rate(const typename Indices::Kind &kind, uint32_t k) {
    constexpr size_t members = 100;
    const auto bits = static_cast<double>(8 * bytes_for(members, k));
    const double theory = std::pow(1 - std::pow(1 - 1 / bits, members * k), k);
    EXPECT_NEAR(theory / std::pow(2, -1.0 * k), 1, 0.05);
    EXPECT_NEAR(measured_rate<Indices>(kind, k, members) / theory, 1, tolerance) << kind.id;
}

template <class Code>
void expect_nyberg_rate(const typename Code::Kind &kind, uint32_t k, size_t members) {
    const auto bits = static_cast<double>(8 * NybergShape::bytes_for(members, k));
    const double zero = std::pow(2, -1.0 * std::bit_width(members));
    const double theory = std::pow(1 - zero * std::pow(1 - zero, members), bits);
    EXPECT_LE(theory, std::pow(2, -1.0 * k));
    EXPECT_NEAR(measured_rate<ZeroBlocks<Code>>(kind, k, members) / theory, 1, tolerance)
        << kind.id;
}

TEST(FalsePositives, OfBloomFiltersAgreeWithTheory) {
    for (const HashKind &kind : {openssl_sha1, openssl_hmac_sha1, openssl_sha256, openssl_sha3}) {
        expect_bloom_rate<CountedIndices>(kind, 6);
    }
    expect_bloom_rate<ExpandedIndices>(openssl_shake128, 6);
    expect_bloom_rate<ExpandedIndices>(openssl_shake256, 7);
}

TEST(FalsePositives, OfNybergsAccumulatorAgreeWithTheory) {
    expect_nyberg_rate<CountedCode>(openssl_sha256, 3, 63);
    expect_nyberg_rate<CountedCode>(openssl_sha256, 4, 24);
    expect_nyberg_rate<ExpandedCode>(openssl_shake128, 4, 31);
    expect_nyberg_rate<ExpandedCode>(openssl_shake256, 2, 15);
}

} // namespace
