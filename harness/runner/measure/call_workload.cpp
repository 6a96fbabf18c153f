// Times one of an implementation's own operations.
#include "check/laws.hpp"
#include "core/kinds.hpp"
#include "measure/feed.hpp"

#include <algorithm>

namespace msb {

namespace {

/// A sample of an operation that consumes its state needs a state for each step.
constexpr size_t most_states = 1024;
/// An operation without items reads this many states in turn. On one alone, the branch predictor
/// would learn a variable-time inversion by heart; on many more, they would leave the cache.
constexpr size_t rotated_states = 8;

class CallWorkload final : public Workload {
  public:
    CallWorkload(const Factory &factory, const Case &spec)
        : impl_(*factory.impl), arena_(factory.host->arena()),
          operation_(impl_.operation(spec.operation)), feed_(factory, spec) {}

    Evidence prove() override {
        const Inputs inputs = feed_.inputs(0);
        Evidence evidence;
        const auto [outputs, digest] = outcome(operation_.name, inputs);
        make_room(outputs);
        if (has(MSB_OP_VERDICT)) {
            require(outputs == ByteList(outputs.size(), Bytes{1}), "it rejects valid input");
        }
        if (has(MSB_OP_INVERSE) && operation_.items_from != nullptr) {
            require(std::equal(outputs.begin(), outputs.end(), feed_.origins().begin()),
                    std::string("it does not undo ") + operation_.items_from);
        }
        if (operation_.same_as != nullptr) compare_with_twin(inputs, outputs, digest);

        // Without `remove`, a multiset hash is fed another set than its peers are.
        const bool comparable =
            impl_.kind != MSB_KIND_MULTISET_HASH || !uses_set(operation_) || impl_.has("remove");
        if (comparable && !has(MSB_OP_RANDOMIZED | MSB_OP_PROBE)) {
            evidence.fingerprint = Fingerprint().add(outputs).add(digest).text();
        }
        evidence.sizes["inputs"] = feed_.steps() * feed_.width();
        evidence.sizes["output_bytes"] = outputs.front().size();
        if (uses_set(operation_)) evidence.sizes["digest_bytes"] = digest.size();
        for (size_t step = 0; step < feed_.steps(); ++step) {
            for (const msb_bytes &extra : feed_.inputs(step).extras) {
                auto &largest = evidence.sizes["extra_bytes"];
                largest = std::max(largest, extra.size);
            }
        }
        return evidence;
    }

    [[nodiscard]] Pace pace() const override {
        Pace pace{.steps_per_pass = feed_.steps() * lasting_states()};
        if (has(MSB_OP_BATCH)) pace.units_per_step = feed_.width();
        if (has(MSB_OP_PROBE)) pace.units_per_step = feed_.inputs(0).repeats;
        if (has(MSB_OP_CONSUMES)) {
            pace.steps_per_pass = 1;
            pace.most_steps = most_states;
        }
        return pace;
    }

    void prepare(size_t steps) override {
        if (outputs_.data() == nullptr) make_room({});
        if (has(MSB_OP_CONSUMES)) states_.clear();
        while (states_.size() < (has(MSB_OP_CONSUMES) ? steps : lasting_states())) {
            states_.push_back(feed_.fresh_state(static_cast<uint8_t>(states_.size())));
        }
        if (has(MSB_OP_CONSUMES)) next_state_ = 0;
    }

    void run(size_t steps) override {
        const Inputs first = feed_.inputs(0);
        const size_t width = feed_.width();
        const size_t pass = feed_.steps();
        // Independent items, and a probe's repeats, go many to a call.
        const bool joined = !has(MSB_OP_BATCH | MSB_OP_SINGLE | MSB_OP_WHOLE_SET | MSB_OP_NO_ITEMS |
                                 MSB_OP_CONSUMES);
        msb_call call = states_.front().blank_call();
        call.outputs = outputs_.data();
        call.other = first.other == nullptr ? nullptr : first.other->handle();
        for (size_t done = 0; done < steps;) {
            size_t now = 1;
            if (joined) now = width == 0 ? steps : std::min(steps - done, pass - next_step_);
            call.count = now * (width + first.repeats);
            call.items = first.items.data() + next_step_ * width;
            if (!first.extras.empty()) call.extras = first.extras.data() + next_step_ * width;
            const msb_status status = operation_.run(states_[next_state_].handle(), &call);
            if (status != MSB_OK) [[unlikely]] {
                grow_or_throw(status);
                call.outputs = outputs_.data();
                continue;
            }
            done += now;
            next_state_ = next_state_ + 1 == states_.size() ? 0 : next_state_ + 1;
            next_step_ = next_step_ + now >= pass ? 0 : next_step_ + now;
        }
    }

  private:
    [[nodiscard]] bool has(uint32_t flags) const { return (operation_.flags & flags) != 0; }

    [[nodiscard]] size_t lasting_states() const {
        const bool reads_only_state = has(MSB_OP_NO_ITEMS) && !has(MSB_OP_NEEDS_OTHER);
        return impl_.kind == MSB_KIND_MULTISET_HASH && reads_only_state ? rotated_states : 1;
    }

    /// The outputs of one call on a fresh state, and the digest after it.
    [[nodiscard]] std::pair<ByteList, Bytes> outcome(const char *operation,
                                                     const Inputs &inputs) const {
        State state = feed_.fresh_state();
        ByteList outputs = state.call(operation, inputs);
        const bool holds_set =
            impl_.kind == MSB_KIND_MULTISET_HASH || impl_.kind == MSB_KIND_ACCUMULATOR;
        return {std::move(outputs), holds_set ? state.digest() : Bytes()};
    }

    void compare_with_twin(Inputs inputs, ByteList outputs, const Bytes &digest) const {
        // What only reads a set can be compared in part, and its twin may be far slower.
        if (has(MSB_OP_WHOLE_SET) && has(MSB_OP_MEMBERS) && !has(MSB_OP_CONSUMES)) {
            outputs.resize(std::min<size_t>(outputs.size(), 2));
            inputs.items = inputs.items.first(outputs.size());
        }
        const auto [twin_outputs, twin_digest] = outcome(operation_.same_as, inputs);
        require(twin_digest == digest && (has(MSB_OP_RANDOMIZED) || twin_outputs == outputs),
                std::string("its result differs from that of ") + operation_.same_as);
    }

    void make_room(const ByteList &outputs) {
        size_t largest = 0;
        for (const Bytes &each : outputs) largest = std::max(largest, each.size());
        resize_outputs(largest);
    }

    void resize_outputs(size_t capacity) {
        const bool one_call = has(MSB_OP_BATCH | MSB_OP_SINGLE | MSB_OP_WHOLE_SET);
        const size_t count = std::max<size_t>(feed_.width() * (one_call ? 1 : feed_.steps()), 1);
        capacity_ = (capacity + 15) / 16 * 16;
        output_bytes_ = Block<uint8_t>(arena_, count * capacity_);
        outputs_ = Block<msb_buffer>(arena_, count);
        for (size_t i = 0; i < count; ++i) {
            outputs_.data()[i] = {output_bytes_.data() + i * capacity_, capacity_, 0};
        }
    }

    /// Buffers only grow, so this spoils a few samples at most, and those fall in the warm-up.
    void grow_or_throw(msb_status status) {
        const size_t needed = std::ranges::max(outputs_.span(), {}, &msb_buffer::size).size;
        if (status != MSB_SHORT_BUFFER || needed <= capacity_) {
            try {
                Host::expect_ok(status, operation_.name);
            } catch (const Refusal &error) {
                throw Failure(std::string("it refused an input while timed: ") + error.what());
            }
        }
        resize_outputs(needed);
    }

    const Impl &impl_;
    Arena &arena_;
    const msb_operation &operation_;
    Feed feed_;
    std::vector<State> states_;
    Block<uint8_t> output_bytes_;
    Block<msb_buffer> outputs_;
    size_t capacity_ = 0;
    size_t next_step_ = 0;
    size_t next_state_ = 0;
};

} // namespace

std::unique_ptr<Workload> make_call_workload(const Factory &factory, const Case &spec) {
    return std::make_unique<CallWorkload>(factory, spec);
}

} // namespace msb
