// The laws that every scheme of a kind obeys, checked on seeded inputs.
#pragma once

#include "core/errors.hpp"
#include "core/state.hpp"

#include <functional>
#include <map>

namespace msb {

/// Fingerprints of results, by what they are the result of. Implementations must agree on them.
using Transcript = std::map<std::string, std::string>;

/// Told the name of each law before it is checked, so that a crash can be placed.
using Announce = std::function<void(const std::string &)>;

/// Both throw Failure at the first broken law. A quick check is for a parameter's variants.
Transcript check_multiset_laws(const Factory &factory, bool quick, const Announce &announce);
Transcript check_accumulator_laws(const Factory &factory, const Announce &announce);

inline void require(bool holds, const std::string &otherwise) {
    if (!holds) throw Failure(otherwise);
}

/// `load` and `decode` must refuse what cannot be theirs, and leave the state alone.
inline void require_refusal(State &state, const std::string &operation, Bytes bytes) {
    const Bytes before = state.digest();
    bytes.pop_back();
    try {
        state.call(operation, ByteList{bytes});
    } catch (const Refusal &) {
        return require(state.digest() == before, "a refused " + operation + " changed the state");
    }
    throw Failure(operation + " accepted bytes that were cut short");
}

} // namespace msb
