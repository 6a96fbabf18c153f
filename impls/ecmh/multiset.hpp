// The state behind the plugin interface: hashes elements into a Sum.
#pragma once

#include "common/expand.hpp"
#include "ecmh/probes.hpp"
#include "ecmh/sum.hpp"

namespace msb::ecmh {

/// A scheme and one of its implementations.
struct Variant {
    const Curve *curve;
    const Backend *backend;
    bool blinded;
};

class Multiset {
  public:
    Multiset(sdk::Host host, const sdk::Params &params, const Variant &variant);

    void add(const sdk::Call &call) { each(call, false); }
    void remove(const sdk::Call &call) { each(call, true); }
    void add_batch(const sdk::Call &call) { batch(call, false); }
    void remove_batch(const sdk::Call &call) { batch(call, true); }

    void merge(const sdk::Call &call) { sum_.add(total_of_other(call)); }
    void subtract(const sdk::Call &call) { sum_.add(engine_.negated(total_of_other(call))); }

    /// A digest is the whole state, so these also save and load.
    void digest(const sdk::Call &call) const;
    void decode(const sdk::Call &call);

    template <Probe Which> void probe(const sdk::Call &call) { probes().run(Which, call); }

  private:
    void each(const sdk::Call &call, bool negate);
    void batch(const sdk::Call &call, bool negate);
    void add_run(std::span<const msb_bytes> items, Weights weights);
    [[nodiscard]] static Point total_of_other(const sdk::Call &call);
    Probes &probes();

    sdk::Host host_;
    Variant variant_;
    Expander expander_;
    ProbeOptions probe_options_;
    const Engine &engine_;
    Sum sum_;
    std::unique_ptr<Probes> probes_;
};

} // namespace msb::ecmh
