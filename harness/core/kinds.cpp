#include "core/kinds.hpp"

namespace msb {

namespace {

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the table reads best
struct Standard {
    uint32_t kind;
    std::string_view name;
    uint32_t flags;
    const char *items_from = nullptr;
    const char *extras_from = nullptr;
    const char *same_as = nullptr;
};

constexpr uint32_t multiset = MSB_KIND_MULTISET_HASH;
constexpr uint32_t accumulator = MSB_KIND_ACCUMULATOR;
constexpr uint32_t reads_set = MSB_OP_NO_ITEMS | MSB_OP_NEEDS_SET;
constexpr uint32_t restores = MSB_OP_SINGLE | MSB_OP_NEEDS_SET;
constexpr uint32_t changes_set = MSB_OP_SINGLE | MSB_OP_CONSUMES;

// Saved states need not be canonical, so they count as random outputs.
constexpr Standard standards[] = {
    {multiset, "add", MSB_OP_SINGLE},
    {multiset, "remove", MSB_OP_SINGLE},
    {multiset, "add-batch", MSB_OP_BATCH, nullptr, nullptr, "add"},
    {multiset, "remove-batch", MSB_OP_BATCH, nullptr, nullptr, "remove"},
    {multiset, "digest", reads_set},
    {multiset, "merge", reads_set | MSB_OP_NEEDS_OTHER},
    {multiset, "subtract", reads_set | MSB_OP_NEEDS_OTHER},
    {multiset, "save", reads_set | MSB_OP_RANDOMIZED},
    {multiset, "load", restores, "save"},
    {multiset, "decode", restores, "digest"},
    {accumulator, "build", MSB_OP_WHOLE_SET},
    {accumulator, "digest", reads_set},
    {accumulator, "witness", MSB_OP_MEMBERS},
    {accumulator, "verify", MSB_OP_MEMBERS | MSB_OP_VERDICT, nullptr, "witness"},
    {accumulator, "witness-absent", MSB_OP_NEEDS_SET},
    {accumulator, "verify-absent", MSB_OP_NEEDS_SET | MSB_OP_VERDICT, nullptr, "witness-absent"},
    {accumulator, "add", changes_set | MSB_OP_NEEDS_SET},
    {accumulator, "remove", changes_set | MSB_OP_MEMBERS},
    {accumulator, "prepare", reads_set | MSB_OP_CONSUMES},
    {accumulator, "save", reads_set | MSB_OP_RANDOMIZED},
    {accumulator, "load", restores, "save"},
    {accumulator, "decode", restores, "digest"},
    {MSB_KIND_ENCODING, "represent", MSB_OP_RANDOMIZED, "sample"},
    {MSB_KIND_ENCODING, "recover", MSB_OP_INVERSE, "represent"},
};

} // namespace

std::string_view kind_name(uint32_t kind) {
    switch (kind) {
    case MSB_KIND_MULTISET_HASH:
        return "multiset-hash";
    case MSB_KIND_ACCUMULATOR:
        return "accumulator";
    case MSB_KIND_FUNCTION:
        return "function";
    case MSB_KIND_ENCODING:
        return "encoding";
    default:
        return {};
    }
}

std::vector<std::string_view> required_operations(uint32_t kind) {
    switch (kind) {
    case MSB_KIND_MULTISET_HASH:
        return {"add", "digest"};
    case MSB_KIND_ACCUMULATOR:
        return {"build", "digest", "witness", "verify"};
    case MSB_KIND_ENCODING:
        return {"sample", "represent", "recover"};
    default:
        return {};
    }
}

msb_operation with_standard_shape(uint32_t kind, msb_operation operation) {
    for (const Standard &standard : standards) {
        if (standard.kind != kind || standard.name != operation.name) continue;
        operation.flags |= standard.flags;
        if (standard.items_from != nullptr) operation.items_from = standard.items_from;
        if (standard.extras_from != nullptr) operation.extras_from = standard.extras_from;
        if (standard.same_as != nullptr) operation.same_as = standard.same_as;
    }
    return operation;
}

} // namespace msb
