#include "measure/workload.hpp"

#include "core/kinds.hpp"

namespace msb {

std::vector<msb_operation> composed_operations(const Impl &impl) {
    std::vector<msb_operation> composed;
    const auto offer = [&](const char *name, uint32_t flags, const char *summary) {
        msb_operation operation{};
        operation.name = name;
        operation.flags = flags;
        operation.summary = summary;
        if (!impl.has(name)) composed.push_back(operation);
    };
    if (impl.kind == MSB_KIND_MULTISET_HASH) {
        offer("create", MSB_OP_NO_ITEMS, "Make an empty state and destroy it");
        offer("hash-set", MSB_OP_WHOLE_SET,
              "The whole cost of a set: make a state, add the set, take the digest, destroy it");
    }
    return composed;
}

std::unique_ptr<Workload> make_workload(Factory factory, const Case &spec) {
    const Impl &impl = *factory.impl;
    if (impl.find_param("threads") != nullptr) {
        factory.params = factory.params.with_default(impl, "threads", spec.threads);
    } else if (spec.threads > 1) {
        return make_threaded_workload(factory, spec);
    }
    for (const msb_operation &operation : composed_operations(impl)) {
        if (spec.operation == operation.name) return make_lifetime_workload(factory, spec);
    }
    if (const msb_operation &operation = impl.operation(spec.operation); uses_set(operation)) {
        // An operation that consumes the state on an element from outside the set may add it.
        const bool grows = (operation.flags & MSB_OP_CONSUMES) != 0 &&
                           (operation.flags & MSB_OP_MEMBERS) == 0 && takes_items(operation);
        factory.params =
            factory.params.with_default(impl, "capacity", spec.set_size + (grows ? 1 : 0));
    }
    return make_call_workload(factory, spec);
}

} // namespace msb
