#include "ecmh/multiset.hpp"

namespace msb::ecmh {
namespace {

/// Fewer elements do not repay a LaneKernel's two inversions and partly filled tiles.
constexpr size_t least_for_lanes = 10;

int table_bits(const sdk::Params &params, int fallback) {
    return static_cast<int>(params.integer("table-bits", fallback, 1, max_block_bits));
}

const Engine &engine_for(sdk::Host host, const sdk::Params &params, const Variant &variant) {
    const Backend *backend = variant.backend;
    if (backend->narrow != nullptr && params.integer("vpclmulqdq", 1, 0, 1) == 0) {
        backend = backend->narrow;
    }
    const Tuning &tuning = (*backend->tunings)[variant.curve->field];
    return Engine::shared(host, *variant.curve, *backend,
                          table_bits(params, tuning.half_trace_bits));
}

Coordinates coordinates_in(const sdk::Params &params) {
    const std::string_view name = params.text("coordinates", "projective");
    if (name == "projective") return Coordinates::projective;
    if (name == "affine") return Coordinates::affine;
    throw sdk::BadInput("coordinates must be projective or affine, not " + std::string(name));
}

ProbeOptions probe_options_in(const sdk::Params &params) {
    return {.coordinates = coordinates_in(params),
            .table_bits = table_bits(params, default_block_bits),
            .squarings = static_cast<int>(params.integer("step-squarings", 0, 0, 64)),
            .tables =
                static_cast<int>(params.integer("step-tables", 0, 0, ProbeOptions::max_tables)),
            .show_result = params.integer("show-result", 0, 0, 1) == 1};
}

} // namespace

Multiset::Multiset(sdk::Host host, const sdk::Params &params, const Variant &variant)
    : host_(host), variant_(variant),
      expander_(fields[variant.curve->field].bytes, params.bytes("key"), variant.backend->hash),
      probe_options_(probe_options_in(params)), engine_(engine_for(host, params, variant)),
      sum_(host, engine_, variant.blinded, probe_options_.coordinates) {}

void Multiset::each(const sdk::Call &call, bool negate) {
    const Weights weights{call.multiplicities(), negate};
    for (size_t i = 0; i < call.count(); ++i) add_run(call.items().subspan(i, 1), weights.from(i));
}

void Multiset::batch(const sdk::Call &call, bool negate) {
    const Weights weights{call.multiplicities(), negate};
    for (size_t done = 0; done < call.count();) {
        const size_t left = call.count() - done;
        if (engine_.lanes() != nullptr && left >= least_for_lanes) {
            Accumulators &lanes = sum_.accumulators();
            const size_t run = lanes.next_run(left);
            expander_.sliced(call.items().subspan(done, run), lanes.input(), lanes.stride());
            sum_.add_sliced(run, weights.from(done));
            done += run;
        } else {
            const size_t run = std::min(left, Sum::max_run);
            add_run(call.items().subspan(done, run), weights.from(done));
            done += run;
        }
    }
}

// Only the last coordinate of a scheme's field may end in a partial word, so the hash's bytes are
// the element's words.
void Multiset::add_run(std::span<const msb_bytes> items, Weights weights) {
    const size_t words = engine_.field().words;
    uint64_t w[Sum::max_run * max_words];
    for (size_t i = 0; i < items.size(); ++i) {
        w[(i + 1) * words - 1] = 0;
        expander_.one(sdk::view(items[i]), reinterpret_cast<uint8_t *>(w + i * words));
    }
    sum_.add(w, items.size(), weights);
}

Point Multiset::total_of_other(const sdk::Call &call) {
    return call.other<Multiset>().sum_.total();
}

void Multiset::digest(const sdk::Call &call) const {
    uint8_t *out = call.output(0, engine_.field().bytes).data();
    engine_.compress(sum_.total(), out, sum_.masks());
}

void Multiset::decode(const sdk::Call &call) {
    sum_.replace(engine_.decompress_vartime(call.only_item()));
}

Probes &Multiset::probes() {
    if (!probes_) {
        probes_ =
            std::make_unique<Probes>(host_, variant_.curve->field, variant_.backend->point_layout,
                                     engine_, probe_options_, sum_.masks());
    }
    return *probes_;
}

} // namespace msb::ecmh
