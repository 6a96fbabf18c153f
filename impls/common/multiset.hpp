// What the plugins of multiset hashes on the shared element hash have in common.
#pragma once

#include "common/describe.hpp"

namespace msb::sdk {

/// Gives an implementation every standard operation but `decode`. The template argument of State's
/// `update`, `update_batch` and `merge` says whether to take away.
template <class State> ImplOf<State> with_state_operations(ImplOf<State> impl) {
    return impl.template operation<&State::template update<false>>("add")
        .template operation<&State::template update<true>>("remove")
        .template operation<&State::template update_batch<false>>("add-batch")
        .template operation<&State::template update_batch<true>>("remove-batch")
        .template operation<&State::template merge<false>>("merge")
        .template operation<&State::template merge<true>>("subtract")
        .template operation<&State::digest>("digest")
        .template operation<&State::save>("save")
        .template operation<&State::load>("load");
}

/// The same with `decode`, and the key of the element hash.
template <class State> Impl with_multiset_operations(ImplOf<State> impl) {
    return with_state_operations(std::move(impl))
        .template operation<&State::decode>("decode")
        .param("key", MSB_PARAM_BYTES, "A secret key of 16 to 32 bytes for the element hash",
               "000102030405060708090a0b0c0d0e0f");
}

/// Labels a size that stands against the curve over GF(2^degree) in the ECMH paper's comparison.
inline void mark_reconstructed(Scheme &scheme, unsigned degree) {
    scheme.properties.emplace_back("size", "reconstructed");
    scheme.properties.emplace_back("matching_field_bits", std::to_string(degree));
    scheme.caveats.push_back("The size is reconstructed from the ECMH paper's method, to match a "
                             "curve over GF(2^" +
                             std::to_string(degree) + "). The paper's own may differ.");
}

/// Adds the caveats of every such scheme, after its own.
inline void add_common_caveats(Scheme &scheme) {
    if (scheme.security_bits < 112) {
        scheme.caveats.emplace_back("Below 112 bits of security: too weak for new use.");
    }
    scheme.caveats.emplace_back(
        "Without a key, one collision gives any number of second preimages.");
    scheme.caveats.emplace_back("Removing an absent element is allowed and is not detected.");
}

/// The call's one item, which is a `what` and so must have `size` bytes.
inline ByteView only_item_of_size(const Call &call, size_t size, const std::string &what) {
    const ByteView item = call.only_item();
    if (item.size() != size) {
        throw BadInput("a " + what + " has " + std::to_string(size) + " bytes, not " +
                       std::to_string(item.size()));
    }
    return item;
}

} // namespace msb::sdk
