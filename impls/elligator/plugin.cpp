// Points as uniform bit strings. docs/schemes/elligator.md is the definition.
#include "common/describe.hpp"
#include "elligator/binary/encoder.hpp"
#include "elligator/curve25519/encoder.hpp"

namespace msb::elligator {
namespace {

template <class State, class... Args>
sdk::ImplOf<State> implementation(const char *name, const char *summary, const Args &...args) {
    sdk::ImplOf<State> impl(name, summary, args...);
    impl.template operation<&State::sample>("sample")
        .template operation<&State::represent>("represent")
        .template operation<&State::recover>("recover")
        .param("group", MSB_PARAM_TEXT,
               "prime (default): a random point of small order is added, and removed again. whole: "
               "points of the whole curve are represented as they are",
               "whole")
        .param("test-seed", MSB_PARAM_BYTES,
               "For tests only: 32 bytes that replace the host's randomness",
               "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
    return impl;
}

sdk::Impl on_gls254(const char *name, const char *summary, const binary::Backend &backend,
                    std::string unavailable) {
    using State = binary::Encoder;
    sdk::ImplOf<State> impl = implementation<State>(name, summary, backend);
    impl.unavailable = std::move(unavailable);
    impl.operation<&State::represent_batch>("represent-batch",
                                            {.flags = MSB_OP_BATCH | MSB_OP_RANDOMIZED,
                                             .summary = "represent, with shared inversions",
                                             .items_from = "sample"})
        .operation<&State::recover_batch>("recover-batch",
                                          {.flags = MSB_OP_BATCH | MSB_OP_INVERSE,
                                           .summary = "recover, with shared inversions",
                                           .items_from = "represent-batch",
                                           .same_as = "recover"});
    return impl;
}

template <size_t Terms> sdk::Impl on_curve25519() {
    using State = curve25519::Encoder<Terms>;
    sdk::ImplOf<State> impl = implementation<State>(
        "portable", "51-bit limbs, extended Edwards coordinates and signed 4-bit windows");
    impl.template operation<&State::generate_fixed>(
            "generate-fixed",
            {.flags = MSB_OP_NO_ITEMS | MSB_OP_RANDOMIZED,
             .summary = "A random scalar, that multiple of the generator, and its representation"})
        .template operation<&State::generate_variable>(
            "generate-variable",
            {.flags = MSB_OP_RANDOMIZED,
             .summary = "A random scalar, that multiple of the item, and its representation",
             .items_from = "sample"});
    if constexpr (Terms == 1) {
        impl.template operation<&State::try_represent>(
            "try-represent", {.flags = MSB_OP_RANDOMIZED,
                              .summary = "One attempt, whose output is empty half of the time",
                              .items_from = "sample"});
    }
    return impl;
}

sdk::Scheme scheme(const std::string &family, const std::string &curve, size_t string_bytes,
                   const char *summary, const char *source, std::vector<sdk::Impl> impls) {
    return {.id = family + "-" + curve,
            .kind = MSB_KIND_ENCODING,
            .summary = summary,
            .family = family,
            .source = source,
            .security_bits = 126,
            .assumption = "The level is that of discrete logarithms on the curve. The strings are "
                          "uniform if the points are, with ChaCha8 as the random generator",
            .caveats = {"It runs in variable time, and makes a random number of attempts. Compare "
                        "means, not the medians of single calls.",
                        "With group=whole, strings are uniform only for points that are uniform on "
                        "the whole curve."},
            .digest_bytes = string_bytes,
            .properties = {{"curve", curve}, {"point_bytes", std::to_string(point_bytes)}},
            .impls = std::move(impls)};
}

sdk::Plugin describe() {
    sdk::Scheme binary =
        scheme("elligator-squared", "gls254", binary::Encoder::string_bytes,
               "A point of GLS254 as two field elements whose images under SWChar2 add up to it",
               "Aranha, Fouque, Qian, Tibouchi and Zapalowicz, \"Binary Elligator Squared\"",
               {
#if defined(__x86_64__)
                   on_gls254("clmul", "ECMH's field and tables on PCLMULQDQ",
                             {binary::clmul_kernel, &ecmh::clmul_tunings, 2},
                             cpu_lacks(Isa::sse41, {Feature::pclmulqdq})),
#elif defined(__aarch64__)
                   on_gls254("neon", "ECMH's field and tables on PMULL",
                             {binary::neon_kernel, &ecmh::clmul_tunings, 2},
                             cpu_lacks({Feature::pmull})),
#endif
                   on_gls254("portable", "ECMH's field and tables on 64-bit integer multiplication",
                             {binary::portable_kernel, &ecmh::portable_tunings, 1}, "")});

    sdk::Scheme plain =
        scheme("elligator", "curve25519", curve25519::Encoder<1>::string_bytes,
               "A point of Curve25519 as its preimage under Elligator 2, if it has one",
               "Bernstein, Hamburg, Krasnova and Lange's Elligator 2, as RFC 9380 defines it",
               {on_curve25519<1>()});
    plain.caveats.emplace_back(
        "represent refuses some points, and its strings are uniform only for points drawn as "
        "sample draws them. For uniform points use try-represent, or generate them.");

    sdk::Scheme squared = scheme(
        "elligator-squared", "curve25519", curve25519::Encoder<2>::string_bytes,
        "A point of Curve25519 as two field elements whose images under Elligator 2 add up to it",
        "Tibouchi's Elligator Squared, as compared by Aranha, Fouque, Qian, Tibouchi and "
        "Zapalowicz, \"Binary Elligator Squared\"",
        {on_curve25519<2>()});
    return {.name = "elligator",
            .schemes = {std::move(binary), std::move(plain), std::move(squared)}};
}

} // namespace
} // namespace msb::elligator

const msb_plugin *msetbench_plugin_v1() { return msb::sdk::publish(msb::elligator::describe); }
