#include "core/state.hpp"

#include "core/errors.hpp"

#include <algorithm>

namespace msb {

void (*on_progress)() = [] {};

namespace {

constexpr size_t most_output_bytes = size_t{8} << 30;

template <class T> const T *data_or_null(std::span<const T> list) {
    return list.empty() ? nullptr : list.data();
}

} // namespace

State::State(Factory factory)
    : factory_(std::move(factory)), handle_(nullptr, factory_.impl->info.destroy) {
    on_progress();
    const Impl &impl = *factory_.impl;
    void *made = nullptr;
    Host::expect_ok(impl.info.create(impl.original, factory_.host->interface(),
                                     factory_.params.data(), factory_.params.size(), &made),
                    "create");
    handle_.reset(made);
}

msb_call State::blank_call() const {
    msb_call call{};
    call.struct_size = sizeof call;
    call.params = factory_.params.data();
    call.param_count = factory_.params.size();
    return call;
}

msb_status State::run(std::string_view operation, const Inputs &inputs) {
    on_progress();
    msb_call call = blank_call();
    call.count = inputs.items.size() + inputs.repeats;
    call.items = inputs.items.data();
    call.multiplicities = data_or_null(inputs.multiplicities);
    call.extras = data_or_null(inputs.extras);
    call.outputs = outputs_.data();
    call.other = inputs.other == nullptr ? nullptr : inputs.other->handle();
    if (inputs.params != nullptr) {
        call.params = inputs.params->data();
        call.param_count = inputs.params->size();
    }
    return factory_.impl->operation(operation).run(handle(), &call);
}

ByteList State::call(std::string_view operation, const Inputs &inputs) {
    const std::string name(operation);
    const size_t count = std::max<size_t>(inputs.items.size(), 1);
    // A first guess that most outputs fit, so that slow operations seldom run twice.
    size_t capacity = std::clamp<size_t>((size_t{1} << 18) / count, 64, 4096);
    for (;;) {
        Bytes room(count * capacity);
        outputs_.resize(count);
        for (size_t i = 0; i < count; ++i) outputs_[i] = {room.data() + i * capacity, capacity, 0};
        const msb_status status = run(operation, inputs);
        const size_t largest = std::ranges::max(outputs_, {}, &msb_buffer::size).size;
        if (status == MSB_SHORT_BUFFER && largest > capacity) {
            if (largest > most_output_bytes / count) throw Failure(name + " outputs over 8 GiB");
            capacity = std::max(largest, 2 * capacity);
            continue;
        }
        Host::expect_ok(status, name);
        if (largest > capacity) throw Failure(name + " claims an output larger than its buffer");
        ByteList outputs;
        for (const msb_buffer &each : outputs_) {
            outputs.emplace_back(each.data, each.data + each.size);
        }
        outputs_.clear();
        return outputs;
    }
}

ByteList State::call(std::string_view operation, const ByteList &items, const ByteList &extras) {
    return call(operation, Inputs{.items = borrow(items), .extras = borrow(extras)});
}

void State::apply(std::string_view operation, const Inputs &inputs) {
    if (const size_t count = std::max<size_t>(inputs.items.size(), 1);
        outputs_.size() < count || outputs_.front().data != nullptr) {
        outputs_.assign(count, msb_buffer{});
    }
    Host::expect_ok(run(operation, inputs), std::string(operation));
}

void State::fill(std::span<const msb_bytes> elements) {
    const Impl &impl = *factory_.impl;
    if (impl.kind == MSB_KIND_ACCUMULATOR) return apply("build", {.items = elements});
    constexpr size_t batch = 1024;
    for (size_t at = 0; at < elements.size(); at += batch) {
        apply(impl.has("add-batch") ? "add-batch" : "add",
              {.items = elements.subspan(at, std::min(batch, elements.size() - at))});
    }
}

} // namespace msb
