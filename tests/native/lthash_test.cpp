// The lattice hashes' kernels against the portable back end, which the Python model checks. The
// back end `wide` has AVX-512's shape on the compiler's software vectors, so it runs anywhere.
#include "common/cpu.hpp"
#include "lthash/kernels.hpp"

#include <gtest/gtest.h>
#include <valgrind/memcheck.h>

#include <random>

namespace {

using namespace msb::lthash;
using Bytes = std::vector<uint8_t>;

const Backend wide = backend_of<PlainTarget<64>, Vector<uint64_t, 64>, 2>;

std::vector<const Backend *> runnable() {
    std::vector<const Backend *> found = {&wide};
#if defined(__x86_64__)
    if (msb::cpu_has(msb::Isa::avx2)) found.push_back(&avx2);
    if (msb::cpu_has(msb::Isa::avx512)) found.push_back(&avx512);
#endif
    return found;
}

constexpr Format solana = {Counter::bits16, solana_bytes};
constexpr Format folly[] = {
    {Counter::bits16, 2048}, {Counter::bits20, 2688}, {Counter::bits32, 4096}};

/// Each element has an allocation of its own, so that a read past its end is caught.
struct Multiset {
    explicit Multiset(const std::vector<size_t> &sizes) : roots(8 * sizes.size()) {
        std::mt19937_64 random(sizes.size());
        for (const size_t size : sizes) {
            for (uint8_t &byte : elements.emplace_back(size)) byte = random();
            items.push_back({elements.back().data(), size});
            counts.push_back(items.size() % 3 == 0 ? static_cast<int64_t>(random()) : 1);
        }
        for (uint64_t &word : roots) word = random();
    }

    [[nodiscard]] Terms terms(bool remove) const {
        return {items.data(), counts.data(), items.size(), remove};
    }

    std::vector<Bytes> elements;
    std::vector<msb_bytes> items;
    std::vector<int64_t> counts;
    std::vector<uint64_t> roots;
};

/// The bytes of `added` less `removed`, by way of every operation on sums.
Bytes difference(const SumKernels &sums, Format format, const Sum &added, const Sum &removed) {
    Bytes saved(format.bytes);
    sums.save(format, added, saved.data());
    Sum loaded{};
    sums.load(format, loaded, saved.data());
    sums.merge(format, loaded, removed, true);
    sums.merge(format, loaded, added, false);
    sums.save(format, loaded, saved.data());
    return saved;
}

Bytes solana_result(const Backend &backend, const Multiset &multiset) {
    Sum added{}, removed{};
    backend.add_blake3(added, multiset.terms(false));
    backend.add_blake3(removed, multiset.terms(true));
    Bytes result = difference(backend.blake3_sums, solana, added, removed);
    result.resize(solana_bytes + checksum_bytes);
    backend.blake3({result.data(), solana_bytes}, &result[solana_bytes]);
    return result;
}

Bytes folly_result(const Backend &backend, Format format, const Multiset &multiset) {
    Sum added{}, removed{};
    const size_t stride = multiset.items.size();
    backend.add_blake2xb(format, added, multiset.terms(false), multiset.roots.data(), stride);
    backend.add_blake2xb(format, removed, multiset.terms(true), multiset.roots.data(), stride);
    return difference(backend.blake2xb_sums, format, added, removed);
}

TEST(Agreement, Blake3InBatchesOfEverySize) {
    std::mt19937 random(0);
    for (size_t count = 0; count <= 36; ++count) {
        std::vector<size_t> sizes(count);
        for (size_t &size : sizes) size = random() % (count % 3 == 0 ? 130 : 1100);
        const Multiset multiset(sizes);
        const Bytes expected = solana_result(portable, multiset);
        for (const Backend *backend : runnable()) {
            ASSERT_EQ(solana_result(*backend, multiset), expected) << count;
        }
    }
}

TEST(Agreement, Blake3Trees) {
    for (const size_t chunks : {1, 2, 3, 4, 5, 8, 9, 15, 16, 17, 21, 33, 256, 257, 530}) {
        const Multiset multiset({1024 * chunks, 1024 * chunks - 63, 1024 * chunks - 1023});
        const Bytes expected = solana_result(portable, multiset);
        for (const Backend *backend : runnable()) {
            ASSERT_EQ(solana_result(*backend, multiset), expected) << chunks;
        }
    }
}

TEST(Agreement, Blake2xb) {
    const Multiset multiset(std::vector<size_t>(7));
    for (const Format format : folly) {
        const Bytes expected = folly_result(portable, format, multiset);
        for (const Backend *backend : runnable()) {
            ASSERT_EQ(folly_result(*backend, format, multiset), expected) << format.bytes;
        }
    }
}

// secret_flow_test covers BLAKE2b up to the root.
TEST(SecretFlow, NoBranchOrAddressDependsOnAnElement) {
    if (!RUNNING_ON_VALGRIND) GTEST_SKIP() << "needs valgrind";
    Multiset multiset({0, 7, 32, 64, 65, 200, 500, 1000, 1024, 1025, 9000});
    for (Bytes &element : multiset.elements) {
        VALGRIND_MAKE_MEM_UNDEFINED(element.data(), element.size());
    }
    VALGRIND_MAKE_MEM_UNDEFINED(multiset.roots.data(), 8 * multiset.roots.size());
    std::vector<const Backend *> backends = runnable();
    backends.front() = &portable;
    std::vector<Bytes> results;
    for (const Backend *backend : backends) {
        results.push_back(solana_result(*backend, multiset));
        for (const Format format : folly)
            results.push_back(folly_result(*backend, format, multiset));
    }
    EXPECT_EQ(VALGRIND_COUNT_ERRORS, 0U);
    // The control: the secrets did reach each result.
    for (const Bytes &result : results) {
        uint8_t undefined = 0;
        ASSERT_EQ(VALGRIND_GET_VBITS(result.data(), &undefined, 1), 1U);
        EXPECT_NE(undefined, 0);
    }
}

} // namespace
