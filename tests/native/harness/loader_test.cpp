#include "core/loader.hpp"

#include "core/errors.hpp"

#include <gtest/gtest.h>

#include <cstddef>

namespace msb {
namespace {

/// A well-formed description, for each test to bend.
struct Loader : testing::Test {
    Loader() {
        operation.struct_size = sizeof operation;
        operation.name = "hash";
        operation.run = [](void *, const msb_call *) -> msb_status { return MSB_OK; };
        impl.struct_size = sizeof impl;
        impl.name = "plain";
        impl.create = [](const msb_impl *, const msb_host *, const msb_param *, size_t,
                         void **) -> msb_status { return MSB_OK; };
        impl.destroy = [](void *) {};
        impl.operations = operations;
        scheme.struct_size = sizeof scheme;
        scheme.id = "toy";
        scheme.kind = MSB_KIND_FUNCTION;
        scheme.impls = impls;
    }

    [[nodiscard]] std::string refusal() const {
        try {
            read_plugin(&plugin);
        } catch (const UsageError &error) {
            return error.what();
        }
        return "";
    }

    msb_operation operation{};
    const msb_operation *operations[3] = {&operation};
    msb_impl impl{};
    const msb_impl *impls[2] = {&impl};
    msb_scheme scheme{};
    const msb_scheme *schemes[2] = {&scheme};
    msb_plugin plugin{sizeof plugin, "test", schemes, nullptr};
};

TEST_F(Loader, TakesFieldsThatAnOlderPluginLacksAsZero) {
    scheme.security_bits = 128;
    EXPECT_EQ(read_plugin(&plugin).scheme("toy").info.security_bits, 128);
    scheme.struct_size = offsetof(msb_scheme, security_bits);
    EXPECT_EQ(read_plugin(&plugin).scheme("toy").info.security_bits, 0);
}

TEST_F(Loader, IgnoresFieldsThatANewerPluginAdds) {
    struct {
        msb_scheme known;
        uint64_t added[8];
    } newer{scheme, {1, 2, 3}};
    newer.known.struct_size = sizeof newer;
    schemes[0] = &newer.known;
    EXPECT_TRUE(read_plugin(&plugin).scheme("toy").impl("plain").has("hash"));
}

TEST_F(Loader, RefusesAMissingSize) {
    impl.struct_size = 0;
    EXPECT_EQ(refusal(), "an msb_impl does not set its struct_size");
}

TEST_F(Loader, RefusesAMissingOperation) {
    scheme.kind = MSB_KIND_MULTISET_HASH;
    EXPECT_EQ(refusal(), "toy/plain lacks the operation 'add'");
}

TEST_F(Loader, RefusesARepeatedName) {
    operations[1] = &operation;
    EXPECT_EQ(refusal(), "an operation of toy/plain repeats the name 'hash'");
}

TEST_F(Loader, RefusesSourcesThatAreMissingOrCircular) {
    operation.items_from = "other";
    EXPECT_EQ(refusal(), "toy/plain has 'hash' but not 'other'");
    operation.items_from = "hash";
    EXPECT_EQ(refusal(), "toy/plain has operations fed in a circle");
}

} // namespace
} // namespace msb
