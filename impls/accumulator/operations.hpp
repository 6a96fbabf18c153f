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

} // namespace msb::accumulator
