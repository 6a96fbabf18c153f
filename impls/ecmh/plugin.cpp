// Describes ECMH on each curve, plain and blinded. docs/schemes/ecmh.md is the definition.
#include "common/describe.hpp"
#include "ecmh/multiset.hpp"

namespace msb::ecmh {
namespace {

using Description = sdk::ImplOf<Multiset>;

/// Probes do this many at a time, so that the call costs nothing measurable.
constexpr size_t quick = 1024;
constexpr size_t medium = 256;
constexpr size_t slow = 16;

template <Probe Which>
void offer(Description &impl, const char *name, size_t granularity, const char *summary) {
    impl.operation<&Multiset::probe<Which>>(
        name, {.flags = MSB_OP_PROBE, .summary = summary, .granularity = granularity});
}

void offer_probes(Description &impl, bool blinded) {
    offer<Probe::field_invert>(impl, "field-invert", slow, "An inversion by Itoh-Tsujii");
    offer<Probe::field_qs>(impl, "field-qs", medium, "Solving t^2 + t = h by half-traces");
    offer<Probe::encode>(impl, "encode", slow, "SWChar2 of one field element, without the hash");
    if (blinded) return; // Blinding does not change the rest
    offer<Probe::field_multiply>(impl, "field-multiply", quick, "A product, with reduction");
    offer<Probe::field_square>(impl, "field-square", quick, "A square, with reduction");
    offer<Probe::field_multi_square>(impl, "field-multi-square", medium,
                                     "Many squarings in the base field as one linear map");
    offer<Probe::inversion_steps>(
        impl, "inversion-steps", slow,
        "16 dependent steps of Itoh-Tsujii, for the cost model of its search");
    offer<Probe::point_add>(impl, "point-add", medium, "Adding a lambda-affine point to a sum");
    offer<Probe::point_double>(impl, "point-double", medium, "A lambda-projective doubling");
    offer<Probe::encode_try_increment>(impl, "encode-try-increment", medium,
                                       "The try-and-increment encoding, without the hash");
    offer<Probe::compress>(impl, "compress", slow, "From a lambda-projective point to a digest");
    offer<Probe::decompress>(impl, "decompress", slow, "From a digest to a point, with all checks");
}

void offer_params(Description &impl, const Variant &variant) {
    const Backend &backend = *variant.backend;
    impl.param("key", MSB_PARAM_BYTES, "A secret key of 16 to 32 bytes for the element hash",
               "000102030405060708090a0b0c0d0e0f");
    if (backend.narrow != nullptr) {
        impl.param("vpclmulqdq", MSB_PARAM_INTEGER,
                   "0 keeps to 128-bit carry-less products, as on CPUs without VPCLMULQDQ", "0");
    }
    if (backend.lanes == nullptr) {
        impl.param("table-bits", MSB_PARAM_INTEGER,
                   "The block size, from 1 to 16, of the half-trace table and of the probes' "
                   "multi-squaring tables",
                   "5");
    }
    impl.param("show-result", MSB_PARAM_INTEGER,
               "1 makes a probe also output its last result, for checking", nullptr);
    if (variant.blinded) return;
    if (backend.lanes == nullptr) {
        impl.param("coordinates", MSB_PARAM_TEXT,
                   "The sum's lambda coordinates: projective (default), or affine with an "
                   "inversion for each addition",
                   "affine");
    }
    impl.param("step-squarings", MSB_PARAM_INTEGER,
               "The squarings in each of inversion-steps, from 0 (default) to 64", nullptr);
    impl.param("step-tables", MSB_PARAM_INTEGER,
               "The multi-squaring tables that inversion-steps uses in turn, from 0 (default) to 8",
               nullptr);
}

std::string constant_time_claim(const Backend &backend) {
    const char *addresses =
        backend.point_layout == Layout::rows
            ? "no branch or address depends on the key or an element's content."
            : "no branch depends on the key or an element's content, and tables are read only at "
              "addresses masked with fresh randomness.";
    return std::string(
               "In add, remove, add-batch and remove-batch with multiplicities 1 and -1, ") +
           addresses +
           " The number, lengths and multiplicities of elements are public. Tests for a zero "
           "denominator are declassified: secret random offsets make them false except with "
           "negligible probability. Other operations and multiplicities are not covered." +
           (backend.points == portable_points ? " Integer multiplication must be constant-time."
                                              : "");
}

sdk::Impl implementation(const Variant &variant) {
    const Backend &backend = *variant.backend;
    Description impl(backend.name, backend.summary, variant);
    impl.unavailable = backend.unavailable;
    if (variant.blinded) impl.constant_time = constant_time_claim(backend);
    impl.operation<&Multiset::add>("add")
        .operation<&Multiset::remove>("remove")
        .operation<&Multiset::add_batch>("add-batch")
        .operation<&Multiset::remove_batch>("remove-batch")
        .operation<&Multiset::merge>("merge")
        .operation<&Multiset::subtract>("subtract")
        .operation<&Multiset::digest>("digest")
        .operation<&Multiset::digest>("save")
        .operation<&Multiset::decode>("load")
        .operation<&Multiset::decode>("decode");
    offer_probes(impl, variant.blinded);
    offer_params(impl, variant);
    return impl;
}

sdk::Scheme scheme(const Curve &curve, bool blinded) {
    const FieldSpec &field = fields[curve.field];
    const std::string name(curve.name);
    const int bits = field.m * field.degree;
    sdk::Scheme scheme = {
        .id = "ecmh-" + name + (blinded ? "-blinded" : ""),
        .kind = MSB_KIND_MULTISET_HASH,
        .summary = "Elliptic curve multiset hash on " + name +
                   (blinded ? ", blinded against timing and cache attacks" : ""),
        .family = blinded ? "ecmh-blinded" : "ecmh",
        .source = "Maitin-Shepard, Tibouchi and Aranha, \"Elliptic Curve Multiset Hash\"",
        .security_bits = bits / 2.0,
        .assumption = "Discrete logarithms on the curve, with BLAKE2 as a random oracle",
        .caveats = {"One collision gives any number of second preimages: use a key if you can.",
                    "The level is half the field's size, as in the paper. The cofactor, and "
                    "endomorphisms of Koblitz and GLS curves, take a few bits off it.",
                    "Binary curves are little deployed, and have had less study than prime ones.",
                    "Not post-quantum: Shor's algorithm takes discrete logarithms."},
        .digest_bytes = static_cast<size_t>(field.bytes),
        .state_bytes = static_cast<size_t>(field.bytes),
        .properties = {{"curve", name},
                       {"field_bits", std::to_string(bits)},
                       {"blinded", blinded ? "yes" : "no"}}};
    if (!blinded) scheme.caveats.emplace_back("Timing may reveal elements: see the blinded form.");
    if (bits < 224)
        scheme.caveats.emplace_back("Below 112 bits of security: too weak for new use.");
    for (const Backend &backend : backends()) {
        scheme.impls.push_back(implementation({&curve, &backend, blinded}));
    }
    return scheme;
}

sdk::Plugin describe() {
    sdk::Plugin plugin = {.name = "ecmh"};
    for (const Curve &curve : curves()) {
        for (const bool blinded : {false, true}) plugin.schemes.push_back(scheme(curve, blinded));
    }
    return plugin;
}

} // namespace
} // namespace msb::ecmh

const msb_plugin *msetbench_plugin_v1() { return msb::sdk::publish(msb::ecmh::describe); }
