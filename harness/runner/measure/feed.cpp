#include "measure/feed.hpp"

#include "core/errors.hpp"
#include "core/kinds.hpp"
#include "measure/stash.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace msb {

namespace {

using Clock = std::chrono::steady_clock;

constexpr double slow_set_up_seconds = 0.25;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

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

Feed::Feed(Factory factory, Case spec)
    : factory_(std::move(factory)), impl_(*factory_.impl),
      operation_(impl_.operation(spec.operation)), width_(width_of(operation_, spec)) {
    std::optional<std::vector<ByteList>> made = unstash(spec.stash);
    if (made) std::memcpy(&spec.seed, made->at(seed).at(0).data(), sizeof spec.seed);
    make_pools(spec);
    if (has(operation_, MSB_OP_NEEDS_OTHER)) {
        other_.emplace(factory_).fill(other_elements_.items());
    }
    if (!made) made = set_up(spec);

    std::vector<ByteList> &lists = *made;
    if (!lists[snapshot].empty()) saved_ = std::move(lists[snapshot].front());
    origins_ = std::move(lists[origin]);
    if (lists[derived_items].empty()) return;
    derived_items_ = Pool(factory_.host->arena(), lists[derived_items]);
    derived_extras_ = Pool(factory_.host->arena(), lists[derived_extras]);
    items_ = derived_items_.items();
}

std::vector<ByteList> Feed::set_up(const Case &spec) {
    std::vector<ByteList> lists(parts);
    const bool derives = operation_.items_from != nullptr || operation_.extras_from != nullptr;
    // Loading an accumulator is far quicker than building it. A multiset hash is filled again,
    // because loading would skip the folding that its `digest` or `merge` is being timed for.
    const bool saves = impl_.kind == MSB_KIND_ACCUMULATOR && impl_.has("load") &&
                       has(operation_, MSB_OP_NEEDS_SET | MSB_OP_MEMBERS);
    if (!derives && !saves) return lists;

    const Clock::time_point start = Clock::now();
    State state = fresh_state();
    whole_set_is_affordable_ = seconds_since(start) <= spec.seconds_for_whole_set;
    if (saves) lists[snapshot] = state.call("save");
    if (derives) derive_inputs(state, spec, lists[derived_items], lists[derived_extras]);
    lists[origin] = origins_;

    // Quick set-up is repeated instead, which gives each round inputs of its own.
    if (saves && !spec.stash.empty() && seconds_since(start) > slow_set_up_seconds) {
        const auto *bytes = reinterpret_cast<const uint8_t *>(&spec.seed);
        lists[seed].emplace_back(bytes, bytes + sizeof spec.seed);
        stash(spec.stash, lists);
    }
    return lists;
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
    if (whole_set_is_affordable_ && has(operation_, MSB_OP_MEMBERS) &&
        source.items_from == nullptr) {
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

void Feed::derive_inputs(State &state, const Case &spec, ByteList &items, ByteList &extras) {
    Clock::time_point start = Clock::now();
    size_t bytes = 0;
    for (size_t i = 0; i < items_.size(); ++i) {
        // What made all outputs at once has left the rest cheap to take.
        if (i == 1 && !whole_set_outputs_.empty()) start = Clock::now();
        if (i > 0 && i % width_ == 0 &&
            (seconds_since(start) > spec.seconds_for_inputs || bytes > Pool::cached_bytes)) {
            break;
        }
        items.push_back(item_for(state, operation_, copy_of(items_[i]), i));
        bytes += items.back().size();
        if (operation_.extras_from != nullptr) {
            extras.push_back(
                produce(state, impl_.operation(operation_.extras_from), items.back(), i));
        }
    }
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
