// Times the whole life of a multiset hash's state: `create` alone, or `hash-set`.
#include "check/laws.hpp"
#include "measure/pool.hpp"

#include <algorithm>

namespace msb {

namespace {

class LifetimeWorkload final : public Workload {
  public:
    LifetimeWorkload(const Factory &factory, const Case &spec)
        : factory_(factory), impl_(*factory.impl),
          add_(impl_.operation(impl_.has("add-batch") ? "add-batch" : "add")),
          digest_(impl_.operation("digest")),
          set_size_(spec.operation == "create" ? 0 : spec.set_size), model_(factory),
          output_(model_.digest()), unused_outputs_(batch) {
        if (set_size_ == 0) return;
        // Small sets take turns, so that tables are read as evenly as in a long stream.
        const size_t cached = Pool::cached_bytes / std::max<size_t>(spec.longest, 1);
        sets_ = std::max<size_t>(std::min(spec.pool_size, cached) / set_size_, 1);
        pool_ =
            Pool(factory.host->arena(), spec, sets_ * set_size_, Pool::Layout::apart, set_size_);
    }

    Evidence prove() override {
        const std::span<const msb_bytes> set = pool_.items().first(set_size_);
        State reference(factory_);
        reference.fill(set);
        const Bytes expected = reference.digest();
        output_.resize(expected.size());
        live(set);
        require(output_ == expected, "two states give different digests for one set");
        return {Fingerprint().add(output_).text(), {{"digest_bytes", output_.size()}}};
    }

    [[nodiscard]] Pace pace() const override { return {.steps_per_pass = sets_}; }
    void prepare(size_t) override {}

    void run(size_t steps) override {
        for (size_t i = 0; i < steps; ++i) {
            live(pool_.items().subspan(next_set_ * set_size_, set_size_));
            next_set_ = next_set_ + 1 == sets_ ? 0 : next_set_ + 1;
        }
    }

  private:
    static constexpr size_t batch = 1024;

    void live(std::span<const msb_bytes> set) {
        msb_call call = model_.blank_call();
        void *state = nullptr;
        msb_status status = impl_.info.create(impl_.original, factory_.host->interface(),
                                              call.params, call.param_count, &state);
        if (status != MSB_OK) Host::expect_ok(status, "create");
        call.outputs = unused_outputs_.data();
        for (size_t at = 0; at < set.size() && status == MSB_OK; at += batch) {
            call.items = set.data() + at;
            call.count = std::min(batch, set.size() - at);
            status = add_.run(state, &call);
        }
        if (!set.empty() && status == MSB_OK) {
            msb_buffer output{output_.data(), output_.size(), 0};
            call.count = 0;
            call.outputs = &output;
            status = digest_.run(state, &call);
        }
        impl_.info.destroy(state);
        if (status != MSB_OK) Host::expect_ok(status, "hash-set");
    }

    Factory factory_;
    const Impl &impl_;
    const msb_operation &add_;
    const msb_operation &digest_;
    size_t set_size_;
    State model_;
    Bytes output_;
    std::vector<msb_buffer> unused_outputs_;
    Pool pool_;
    size_t sets_ = 1;
    size_t next_set_ = 0;
};

} // namespace

std::unique_ptr<Workload> make_lifetime_workload(const Factory &factory, const Case &spec) {
    return std::make_unique<LifetimeWorkload>(factory, spec);
}

} // namespace msb
