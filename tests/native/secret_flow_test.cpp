// Run under valgrind, which counts every branch and address that depends on memory that is marked
// undefined. It cannot run AVX-512.
#include "adhash/adhash.hpp"
#include "modular_support.hpp"

#include <gtest/gtest.h>
#include <valgrind/memcheck.h>

namespace {

using msb::Isa;

class SecretFlow : public testing::TestWithParam<Isa> {
  protected:
    void SetUp() override {
        ASSERT_TRUE(RUNNING_ON_VALGRIND);
        if (!msb::cpu_has(GetParam())) GTEST_SKIP() << msb::cpu_lacks(GetParam());
        VALGRIND_MAKE_MEM_UNDEFINED(secret_.data(), secret_.size());
        for (size_t size = 0; size < secret_.size(); ++size)
            items_.push_back({secret_.data(), size});
        errors_before_ = VALGRIND_COUNT_ERRORS;
    }

    [[nodiscard]] unsigned leaks() const { return VALGRIND_COUNT_ERRORS - errors_before_; }

    modular::Bytes secret_ = modular::Bytes(270);
    std::vector<msb_bytes> items_;
    unsigned errors_before_ = 0;
};

TEST_P(SecretFlow, ElementHash) {
    for (const size_t bytes : {21, 32, 52, 72, 384}) {
        const msb::Expander hash(bytes, msb::sdk::ByteView(secret_).first(32), GetParam());
        std::vector<uint64_t> out(hash.words() * items_.size());
        hash.sliced(items_, out.data(), items_.size());
        for (const msb_bytes &item : items_) {
            hash.one(msb::sdk::view(item), reinterpret_cast<uint8_t *>(out.data()));
        }
    }
    EXPECT_EQ(leaks(), 0U);
}

TEST_P(SecretFlow, AdHash) {
    using State = msb::adhash::AdHash<>;
    using enum msb::adhash::Hashing;
    std::vector<int64_t> counts(items_.size());
    for (size_t i = 0; i < counts.size(); ++i) counts[i] = static_cast<int64_t>(i % 7) - 3;
    for (const auto hashing : {serial, lanes}) {
        State state(modular::host(), {}, 1664, hashing, GetParam());
        msb_call call{};
        call.count = items_.size();
        call.items = items_.data();
        for (const int64_t *multiplicities : {static_cast<int64_t *>(nullptr), counts.data()}) {
            call.multiplicities = multiplicities;
            state.update<false>(msb::sdk::Call(&call));
            state.update_batch<true>(msb::sdk::Call(&call));
        }
        EXPECT_EQ(leaks(), 0U);
        // The control: the secret did reach the digest, and GMP does branch on it.
        VALGRIND_PRINTF("The errors that follow are expected.\n");
        modular::digest(state, 1664);
        EXPECT_GT(leaks(), 0U);
        errors_before_ = VALGRIND_COUNT_ERRORS;
    }
}

INSTANTIATE_TEST_SUITE_P(Isas, SecretFlow, testing::Values(Isa::portable, Isa::sse41, Isa::avx2));

} // namespace
