// The element hash on every instruction set, against its definition on libb2.
#include "common/expand.hpp"

#include <blake2.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <numeric>
#include <random>

namespace {

using msb::Expander;
using msb::Isa;
using Bytes = std::vector<uint8_t>;

Bytes reference_digest(size_t size, const Bytes &message, const Bytes &key) {
    Bytes out(size);
    const uint8_t none = 0;
    const auto hash = size == 32 ? blake2s : blake2b;
    EXPECT_EQ(hash(out.data(), message.empty() ? &none : message.data(), key.data(), size,
                   message.size(), key.size()),
              0);
    return out;
}

Bytes reference(const Bytes &element, size_t bytes, const Bytes &key) {
    Bytes out;
    if (bytes <= 64) {
        out = reference_digest(bytes <= 32 ? 32 : 64, element, key);
    } else {
        const bool is_long = element.size() >= 127;
        Bytes message = is_long ? reference_digest(64, element, key) : element;
        message.insert(message.begin(), 2, is_long ? 1 : 0);
        for (message[1] = 0; out.size() < bytes; ++message[1]) {
            for (const uint8_t byte : reference_digest(64, message, key)) out.push_back(byte);
        }
    }
    out.resize(bytes);
    return out;
}

class Expand : public testing::TestWithParam<Isa> {
  protected:
    void SetUp() override {
        if (!msb::cpu_has(GetParam())) GTEST_SKIP() << msb::cpu_lacks(GetParam());
    }

    Bytes random_bytes(size_t size) {
        Bytes bytes(size);
        for (uint8_t &byte : bytes) byte = static_cast<uint8_t>(random_());
        return bytes;
    }

    std::vector<size_t> random_sizes(size_t count, size_t longest) {
        std::vector<size_t> sizes(count);
        for (size_t &size : sizes) size = random_() % (longest + 1);
        return sizes;
    }

    /// Every entry point must give the definition's bytes and write nothing else.
    static void check(std::span<const msb_bytes> items, size_t bytes, const Bytes &key) {
        const Expander expander(
            bytes, key.empty() ? std::nullopt : std::optional<msb::sdk::ByteView>(key), GetParam());
        const size_t stride = items.size() + 3;
        std::vector<uint64_t> sliced((expander.words() + 1) * stride, 0x5a5a5a5a5a5a5a5a);
        std::vector<uint64_t> expected = sliced;
        for (size_t i = 0; i < items.size(); ++i) {
            Bytes want = reference({items[i].data, items[i].data + items[i].size}, bytes, key);
            Bytes got(bytes + 8);
            got.back() = got[bytes] = 0x5a;
            expander.one(msb::sdk::view(items[i]), got.data());
            ASSERT_EQ(got[bytes] & got.back(), 0x5a);
            got.resize(bytes);
            ASSERT_EQ(got, want) << items[i].size << " to " << bytes << ", key " << key.size();
            got.assign(bytes, 0);
            expander.one_serially(msb::sdk::view(items[i]), got.data());
            ASSERT_EQ(got, want);
            want.resize(8 * expander.words());
            for (size_t w = 0; w < expander.words(); ++w) {
                std::memcpy(&expected[w * stride + i], &want[8 * w], 8);
            }
        }
        expander.sliced(items, sliced.data(), stride);
        ASSERT_EQ(sliced, expected) << items.size() << " to " << bytes << ", key " << key.size();
    }

    void check_sizes(const std::vector<size_t> &sizes,
                     std::initializer_list<size_t> outputs = {32, 52, 136}) {
        std::vector<Bytes> elements;
        std::vector<msb_bytes> items;
        items.reserve(sizes.size());
        for (const size_t size : sizes) {
            items.push_back({elements.emplace_back(random_bytes(size)).data(), size});
        }
        for (const size_t bytes : outputs) {
            check(items, bytes, {});
            check(items, bytes, random_bytes(16 + random_() % 17));
        }
    }

  private:
    std::mt19937_64 random_{1};
};

TEST_P(Expand, EveryOutputLength) {
    for (size_t bytes = 1; bytes <= 200; ++bytes) check_sizes({0, 5, 32, 130, 7}, {bytes});
    check_sizes(random_sizes(9, 200), {384, 511, 512, 513, 576, 577, 2552, Expander::max_bytes});
}

TEST_P(Expand, EveryElementLength) {
    std::vector<size_t> sizes(400);
    std::iota(sizes.begin(), sizes.end(), 0);
    check_sizes(sizes);
    for (size_t size = 0; size <= 130; ++size) check_sizes(std::vector<size_t>(35, size));
}

TEST_P(Expand, EveryCount) {
    for (size_t count = 0; count <= 67; ++count) {
        for (const size_t longest : {32, 64, 300}) check_sizes(random_sizes(count, longest));
    }
}

TEST_P(Expand, VeryUnevenLengths) {
    std::vector<size_t> sizes = random_sizes(70, 700);
    sizes[3] = 1 << 20;
    sizes[40] = 65536;
    sizes[41] = 65537;
    sizes[69] = 9000;
    check_sizes(sizes);
}

TEST_P(Expand, ReadsNothingOutsideAnElement) {
    const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    void *mapping = mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ASSERT_NE(mapping, MAP_FAILED);
    uint8_t *open = static_cast<uint8_t *>(mapping) + page;
    ASSERT_EQ(mprotect(open, page, PROT_READ | PROT_WRITE), 0);
    std::memcpy(open, random_bytes(page).data(), page);
    std::vector<msb_bytes> items;
    for (size_t size = 0; size <= 260; ++size) {
        items.push_back({open, size});
        items.push_back({open + page - size, size});
    }
    for (const size_t bytes : {32, 64, 128}) check(items, bytes, {});
    munmap(mapping, 3 * page);
}

TEST_P(Expand, RefusesBadSizes) {
    for (const size_t size : {0, 15, 33}) {
        const Bytes key(size);
        EXPECT_THROW(Expander(32, key, GetParam()), msb::sdk::BadInput);
    }
    for (const size_t bytes : {size_t{0}, Expander::max_bytes + 1}) {
        EXPECT_THROW(Expander(bytes, std::nullopt, GetParam()), msb::sdk::BadInput);
    }
}

INSTANTIATE_TEST_SUITE_P(Isas, Expand,
                         testing::Values(Isa::portable, Isa::sse41, Isa::avx2, Isa::avx512));

TEST(Cpu, NamesOnlyWhatIsMissing) {
    using enum msb::Feature;
    EXPECT_EQ(msb::cpu_lacks(msb::best_isa()), "");
#if defined(__x86_64__)
    EXPECT_EQ(msb::cpu_lacks(msb::best_isa(), {pmull}), "needs a CPU with PMULL");
    EXPECT_EQ(msb::cpu_has(sse41), __builtin_cpu_supports("sse4.1") != 0);
    EXPECT_EQ(msb::cpu_has(pclmulqdq), __builtin_cpu_supports("pclmul") != 0);
    EXPECT_EQ(msb::cpu_has(avx2), __builtin_cpu_supports("avx2") != 0);
    EXPECT_EQ(msb::cpu_has(gfni), __builtin_cpu_supports("gfni") != 0);
    EXPECT_EQ(msb::cpu_has(vpclmulqdq), __builtin_cpu_supports("vpclmulqdq") != 0);
    EXPECT_EQ(msb::cpu_has(avx512bw), __builtin_cpu_supports("avx512bw") != 0);
    EXPECT_EQ(msb::cpu_has(avx512vbmi), __builtin_cpu_supports("avx512vbmi") != 0);
    EXPECT_EQ(msb::cpu_has(avx512ifma), __builtin_cpu_supports("avx512ifma") != 0);
#else
    EXPECT_EQ(msb::cpu_lacks(Isa::sse41, {gfni}), "needs a CPU with SSSE3, SSE4.1 and GFNI");
#endif
}

} // namespace
