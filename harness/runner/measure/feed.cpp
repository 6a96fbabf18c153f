#include "measure/feed.hpp"

#include "core/errors.hpp"
#include "core/kinds.hpp"

#include <algorithm>
#include <chrono>

namespace msb {

namespace {

bool has(const msb_operation &operation, uint32_t flags) { return (operation.flags & flags) != 0; }

size_t width_of(const msb_operation &operation, const Case &spec) {
    if (!takes_items(operation)) return 0;
    if (has(operation, MSB_OP_WHOLE_SET)) return spec.set_size;
    return has(operation, MSB_OP_BATCH) ? spec.batch_size : 1;
}

/// The first operation in the chain that makes `operation`'s items.
const msb_operation &first_source(const Impl &impl, const msb_operation &operation) {
    return operation.items_from == nullptr
               ? operation
               : first_source(impl, impl.operation(operation.items_from));
}

} // namespace

Feed::Feed(Factory factory, const Case &spec)
    : factory_(std::move(factory)), impl_(*factory_.impl),
      operation_(impl_.operation(spec.operation)), width_(width_of(operation_, spec)) {
    make_pools(spec);
    if (has(operation_, MSB_OP_NEEDS_OTHER)) {
        other_.emplace(factory_).fill(other_elements_.items());
    }
    const bool derives = operation_.items_from != nullptr || operation_.extras_from != nullptr;
    // Loading an accumulator is far quicker than building it. A multiset hash is filled again,
    // because loading would skip the folding that its `digest` or `merge` is being timed for.
    const bool snapshot = impl_.kind == MSB_KIND_ACCUMULATOR && impl_.has("load") &&
                          has(operation_, MSB_OP_NEEDS_SET | MSB_OP_MEMBERS);
    if (!derives && !snapshot) return;
    State state = fresh_state();
    if (snapshot) saved_ = state.call("save").front();
    if (derives) derive_inputs(state, spec);
}

void Feed::make_pools(const Case &spec) {
    Case shape = spec;
    if (const size_t fixed = first_source(impl_, operation_).item_bytes; fixed != 0) {
        shape.shortest = shape.longest = fixed;
    }
    const size_t set_size = uses_set(operation_) ? spec.set_size : 0;
    const bool streams = !uses_set(operation_) && spec.set_size != 0;
    const bool from_set = has(operation_, MSB_OP_MEMBERS | MSB_OP_WHOLE_SET);

    const size_t cached = Pool::cached_bytes / std::max<size_t>(shape.longest, 1);
    const size_t wanted = streams ? spec.set_size : std::clamp<size_t>(cached, 1, spec.pool_size);
    const size_t whole_calls = width_ == 0 ? 0 : (wanted + width_ - 1) / width_ * width_;
    const size_t outsiders = from_set ? 0 : whole_calls;
    if (from_set && width_ > set_size) throw Refusal("the batch is larger than the set");

    Pool::Layout layout =
        set_size != 0 || streams ? Pool::Layout::apart : Pool::Layout::overlapping;
    if (impl_.kind == MSB_KIND_ACCUMULATOR) layout = Pool::Layout::numbered;
    Arena &arena = factory_.host->arena();
    const size_t count = set_size + outsiders;
    if (count != 0) elements_ = Pool(arena, shape, streams ? wanted : count, layout);
    if (streams && count > wanted) elements_.repeat_to(arena, count);
    set_ = elements_.items().first(set_size);
    if (!from_set) {
        items_ = elements_.items().subspan(set_size);
    } else if (width_ != 0) {
        items_ = set_.first(std::min(whole_calls, set_size / width_ * width_));
    }
    if (has(operation_, MSB_OP_NEEDS_OTHER) && set_size != 0) {
        shape.seed = ~shape.seed;
        other_elements_ = Pool(arena, shape, set_size, layout);
    }
}

State Feed::fresh_state(uint8_t variant) const {
    State state(factory_);
    if (saved_) {
        state.call("load", ByteList{*saved_});
    } else if (has(operation_, MSB_OP_NEEDS_SET | MSB_OP_MEMBERS)) {
        state.fill(set_);
        if (impl_.kind == MSB_KIND_MULTISET_HASH) {
            state.call("add", ByteList{{variant, 0}});
            // Some schemes skip an inversion while nothing was removed, which would flatter them.
            if (impl_.has("remove")) state.call("remove", ByteList{{variant, 1}});
        }
        if (has(operation_, MSB_OP_CONSUMES) && impl_.has("prepare") &&
            &operation_ != impl_.find("prepare")) {
            state.call("prepare");
        }
    }
    return state;
}

/// The item that `operation` takes, starting from the element `raw`.
Bytes Feed::item_for(State &state, const msb_operation &operation, const Bytes &raw, size_t index) {
    if (operation.items_from == nullptr) return raw;
    const msb_operation &source = impl_.operation(operation.items_from);
    const Bytes origin = item_for(state, source, raw, index);
    if (&operation == &operation_) origins_.push_back(origin);
    return produce(state, source, origin, index);
}

/// The output of `source` for `item`, which is input number `index`.
Bytes Feed::produce(State &state, const msb_operation &source, const Bytes &item, size_t index) {
    if (!takes_items(source)) {
        // One more element each time, so that the outputs differ.
        if (impl_.kind == MSB_KIND_MULTISET_HASH) state.call("add", ByteList{item});
        return state.call(source.name).front();
    }
    if (has(operation_, MSB_OP_MEMBERS) && source.items_from == nullptr) {
        // All witnesses at once, where the scheme can do that without a trapdoor.
        for (const msb_operation &each : impl_.operations) {
            if (!has(each, MSB_OP_WHOLE_SET) || has(each, MSB_OP_TRAPDOOR) ||
                each.same_as == nullptr || impl_.find(each.same_as) != &source) {
                continue;
            }
            ByteList &outputs = whole_set_outputs_[each.name];
            if (outputs.empty()) outputs = state.call(each.name, Inputs{.items = set_});
            return outputs[index];
        }
    }
    ByteList extras;
    if (source.extras_from != nullptr) {
        extras.push_back(produce(state, impl_.operation(source.extras_from), item, index));
    }
    return state.call(source.name, ByteList{item}, extras).front();
}

void Feed::derive_inputs(State &state, const Case &spec) {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::duration<double>(spec.seconds_for_inputs);
    ByteList items;
    ByteList extras;
    size_t bytes = 0;
    for (size_t i = 0; i < items_.size(); ++i) {
        if (i > 0 && i % width_ == 0 && (Clock::now() > deadline || bytes > Pool::cached_bytes)) {
            break;
        }
        items.push_back(item_for(state, operation_, copy_of(items_[i]), i));
        bytes += items.back().size();
        if (operation_.extras_from != nullptr) {
            extras.push_back(
                produce(state, impl_.operation(operation_.extras_from), items.back(), i));
        }
    }
    derived_items_ = Pool(factory_.host->arena(), items);
    derived_extras_ = Pool(factory_.host->arena(), extras);
    items_ = derived_items_.items();
}

Inputs Feed::inputs(size_t step) const {
    const Items extras = derived_extras_.items();
    return {.items = items_.subspan(step * width_, width_),
            .extras = extras.empty() ? extras : extras.subspan(step * width_, width_),
            .other = other_ ? &*other_ : nullptr,
            .repeats =
                has(operation_, MSB_OP_PROBE) ? std::max<size_t>(operation_.granularity, 1) : 0};
}

} // namespace msb
