// Lists an accumulator's standard operations.
#pragma once

#include "common/describe.hpp"

namespace msb::accumulator {

inline constexpr const char *survey =
    "Kumar, Lafourcade and Lauradoux, \"Performances of Cryptographic Accumulators\"";

template <class State> sdk::ImplOf<State> with_standard_operations(sdk::ImplOf<State> impl) {
    impl.template operation<&State::build>("build")
        .template operation<&State::digest>("digest")
        .template operation<&State::witness>("witness")
        .template operation<&State::verify>("verify")
        .template operation<&State::add>("add")
        .template operation<&State::decode>("decode")
        .template operation<&State::save>("save")
        .template operation<&State::load>("load");
    if constexpr (requires { &State::prepare; }) {
        impl.template operation<&State::prepare>(
            "prepare", {.flags = MSB_OP_NO_ITEMS | MSB_OP_NEEDS_SET,
                        .summary = "Computes every member's witness, for add to keep up to date"});
    }
    return impl;
}

/// The standard operations and the others of accumulator/asymmetric.hpp.
template <class State> sdk::ImplOf<State> with_asymmetric_operations(sdk::ImplOf<State> impl) {
    return with_standard_operations(std::move(impl))
        .template operation<&State::remove>("remove")
        .template operation<&State::witness_all>(
            "witness-all", {.flags = MSB_OP_WHOLE_SET | MSB_OP_MEMBERS,
                            .summary = "Every member's witness, in about n log n steps",
                            .same_as = "witness"})
        .template operation<&State::bare_call>(
            "bare-call", {.flags = MSB_OP_PROBE,
                          .summary = "The library's exponentiation or multiplication in verify"})
        .template operation<&State::bare_hash>(
            "bare-hash", {.flags = MSB_OP_PROBE,
                          .summary = "The hash of 128 bytes, and the search for a prime if any",
                          .granularity = 16});
}

inline void mark_as_sha1(sdk::Scheme &scheme) {
    scheme.flags |= MSB_SCHEME_LEGACY | MSB_SCHEME_NOT_COLLISION_FREE;
    scheme.caveats.emplace_back("SHA-1 is here only to reproduce the paper. Its collisions are "
                                "public, and colliding elements share a witness.");
}

} // namespace msb::accumulator
