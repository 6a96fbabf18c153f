// Checks the constant-time claims under valgrind. Elements, the key and all randomness are marked
// undefined, so that any branch or address that depends on them is an error.
#include "ecmh/multiset.hpp"
#include "ecmh/support.hpp"

#include <valgrind/memcheck.h>

namespace msb::ecmh::testing {
namespace {

void mark_secret(void *memory, size_t size) { (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, size); }

const msb_host *secretive_host() {
    static msb_host host = predictable_host;
    host.random = [](void *, uint8_t *out, size_t size) {
        static std::mt19937 random;
        std::generate_n(out, size, std::ref(random));
        mark_secret(out, size);
    };
    return &host;
}

/// The number of errors in the operations that the claims cover.
unsigned errors_in(const Variant &variant, bool keyed) {
    Bytes secret(4096);
    std::ranges::generate(secret, std::mt19937());
    mark_secret(secret.data(), secret.size());
    std::vector<msb_bytes> items;
    std::vector<int64_t> signs;
    for (size_t i = 0; i < 21; ++i) {
        items.push_back({&secret[100 * i], i % 3 == 0 ? 32 : 7 * i});
        signs.push_back(i % 2 == 0 ? 1 : -1);
    }
    const msb_param key = {"key", 0, {secret.data(), 32}};

    const unsigned before = VALGRIND_COUNT_ERRORS;
    Multiset state(sdk::Host(secretive_host()), {&key, keyed ? 1U : 0U}, variant);
    for (const size_t count : {size_t{3}, items.size()}) {
        msb_call call{};
        call.count = count;
        call.items = items.data();
        state.add(sdk::Call(&call));
        state.remove_batch(sdk::Call(&call));
        call.multiplicities = signs.data();
        state.remove(sdk::Call(&call));
        state.add_batch(sdk::Call(&call));
    }
    return VALGRIND_COUNT_ERRORS - before;
}

class Secrets : public ::testing::Test {
    void SetUp() override {
        if (RUNNING_ON_VALGRIND == 0) GTEST_SKIP() << "runs under valgrind";
        declassify_hook = [](void *memory, size_t size) {
            (void)VALGRIND_MAKE_MEM_DEFINED(memory, size);
        };
    }
};

TEST_F(Secrets, BlindedSchemesKeepThem) {
    for (const Curve &curve : curves()) {
        for (const Backend *backend : runnable_backends()) {
            for (const bool keyed : {false, true}) {
                EXPECT_EQ(errors_in({&curve, backend, true}, keyed), 0U)
                    << curve.name << " on " << backend->name;
            }
        }
    }
}

TEST_F(Secrets, PlainTablesAreCaught) {
    EXPECT_GT(errors_in({&curves().front(), &backends().back(), false}, false), 0U);
}

} // namespace
} // namespace msb::ecmh::testing
