// What only a C caller can do to the library. tests/harness/test_library.py covers the rest.
#include <msetbench/library.h>

#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

using Set = std::unique_ptr<msb_set, decltype(&msb_destroy)>;

Set create(const char *scheme = "ecmh-gls254", const msb_options *options = nullptr) {
    msb_set *set = nullptr;
    if (msb_create(scheme, options, &set) != MSB_OK) throw std::runtime_error(msb_error());
    return {set, msb_destroy};
}

std::string digest(const Set &set) {
    const char *text = "";
    EXPECT_EQ(msb_native_digest(set.get(), &text), MSB_OK) << msb_error();
    return text;
}

TEST(Library, TheBufferKeepsCopiesAndAgreesWithOneBatch) {
    std::mt19937 random(1);
    std::vector<std::string> elements;
    std::vector<int64_t> counts;
    const Set singly = create();
    for (int i = 0; i < 5000; ++i) {
        std::string element = std::to_string(random());
        element.resize(i % 1000 == 0 ? 300'000 : i % 7 == 0 ? 2000 : i % 13);
        elements.push_back(element);
        counts.push_back(i % 5 < 3 ? 1 : i % 5 == 3 ? -1 : int64_t{i} - 2500);
        const msb_status status =
            counts.back() == 1 ? msb_add(singly.get(), element.data(), element.size())
            : counts.back() == -1
                ? msb_remove(singly.get(), element.data(), element.size())
                : msb_update(singly.get(), element.data(), element.size(), counts.back());
        ASSERT_EQ(status, MSB_OK);
    }
    std::vector<msb_bytes> views;
    views.reserve(elements.size());
    for (const std::string &each : elements) {
        views.push_back({reinterpret_cast<const uint8_t *>(each.data()), each.size()});
    }
    const Set batch = create();
    ASSERT_EQ(msb_add_many(batch.get(), views.data(), counts.data(), views.size()), MSB_OK);
    EXPECT_EQ(digest(singly), digest(batch));
    EXPECT_NE(digest(singly), digest(create()));
}

TEST(Library, NullIsTheEmptyElementOrAnError) {
    const Set set = create();
    const Set other = create();
    EXPECT_EQ(msb_add(set.get(), nullptr, 0), MSB_OK);
    EXPECT_EQ(msb_add_packed(set.get(), nullptr, 0, nullptr, 2), MSB_OK);
    EXPECT_EQ(msb_add_many(set.get(), nullptr, nullptr, 0), MSB_OK);

    EXPECT_EQ(msb_add(set.get(), nullptr, 1), MSB_BAD_INPUT);
    EXPECT_EQ(msb_add_packed(set.get(), "a", SIZE_MAX, nullptr, 2), MSB_BAD_INPUT);
    EXPECT_EQ(msb_digest(set.get(), nullptr), MSB_BAD_INPUT);
    EXPECT_EQ(msb_merge(set.get(), nullptr), MSB_BAD_INPUT);
    EXPECT_STREQ(msb_error(), "the set is NULL");
    msb_set *none = set.get();
    EXPECT_EQ(msb_load(nullptr, 0, nullptr, &none), MSB_BAD_INPUT);
    EXPECT_EQ(none, nullptr);

    EXPECT_EQ(msb_update(other.get(), "", 0, 3), MSB_OK);
    EXPECT_EQ(digest(set), digest(other));
}

TEST(Library, EachKindRefusesTheOthersOperations) {
    const Set tree = create("merkle-sha256");
    EXPECT_EQ(msb_update(tree.get(), "a", 1, 2), MSB_BAD_INPUT);
    EXPECT_EQ(msb_merge(tree.get(), tree.get()), MSB_BAD_INPUT);
    EXPECT_EQ(digest(tree), digest(create("merkle-sha256")));
    int accepted = 1;
    EXPECT_EQ(msb_verify(create().get(), "a", 1, nullptr, 0, &accepted), MSB_BAD_INPUT);
    EXPECT_EQ(accepted, 0);
}

TEST(Library, OptionsFromAnOlderCallerEndEarly) {
    msb_options options{};
    options.struct_size = offsetof(msb_options, key);
    options.impl = "portable";
    options.key = {reinterpret_cast<const uint8_t *>("too short"), 9};
    EXPECT_STREQ(msb_impl_of(create("ecmh-gls254", &options).get())->name, "portable");
}

TEST(Library, ThreadsMakeAndFillSetsAtOnce) {
    const std::string rows(32'000, 'x');
    std::vector<std::string> digests(4);
    {
        std::vector<std::jthread> threads;
        threads.reserve(digests.size());
        for (std::string &out : digests) {
            threads.emplace_back([&] {
                const Set set = create("ecmh-sect233k1");
                EXPECT_EQ(msb_add_packed(set.get(), rows.data(), 16, nullptr, 2000), MSB_OK);
                out = digest(set);
            });
        }
    }
    const Set counted = create("ecmh-sect233k1");
    ASSERT_EQ(msb_update(counted.get(), rows.data(), 16, 2000), MSB_OK);
    EXPECT_EQ(digests, std::vector(4, digest(counted)));
}

} // namespace
