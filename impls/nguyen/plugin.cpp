// Nguyen's pairing accumulator. docs/schemes/nguyen.md defines it.
#include "common/describe.hpp"

#ifndef MSB_BLST_PROBLEM
#include "nguyen/state.hpp"

#include <openssl/crypto.h>
#endif

namespace {

using namespace msb;

constexpr const char *scheme_id = "nguyen-bls12-381";
constexpr const char *impl_summary =
    "blst's multi-scalar multiplication and pairing on one thread, with ADX if the CPU has it";

#ifdef MSB_BLST_PROBLEM

void add_implementation(sdk::Plugin &plugin) {
    sdk::Impl impl;
    impl.name = "blst";
    impl.summary = impl_summary;
    impl.unavailable = MSB_BLST_PROBLEM;
    plugin.schemes.front().impls = {impl};
}

#else

void add_implementation(sdk::Plugin &plugin) {
    using nguyen::State;
    constexpr uint32_t changes = MSB_OP_SINGLE | MSB_OP_CONSUMES | MSB_OP_TRAPDOOR;
    sdk::ImplOf<State> impl("blst", impl_summary, std::string(scheme_id));
    impl.param("capacity", MSB_PARAM_INTEGER,
               "The set size for which the public parameters are made at once. A larger set "
               "extends them when it needs to",
               "3")
        .operation<&State::build>("build")
        .operation<&State::digest>("digest")
        .operation<&State::witness>("witness")
        .operation<&State::verify>("verify")
        .operation<&State::witness_absent>("witness-absent")
        .operation<&State::verify_absent>("verify-absent")
        .operation<&State::add>("add")
        .operation<&State::remove>("remove")
        .operation<&State::decode>("decode")
        .operation<&State::save>("save")
        .operation<&State::load>("load")
        .operation<&State::update_witness_add>(
            "update-witness-add",
            {.flags = MSB_OP_MEMBERS,
             .summary = "A holder's next witness, from the value before an element is added",
             .extras_from = "witness"})
        .operation<&State::update_witness_remove>(
            "update-witness-remove",
            {.flags = MSB_OP_MEMBERS,
             .summary = "A holder's next witness, from the value after an element is removed",
             .extras_from = "update-witness-add",
             .same_as = "witness"})
        .operation<&State::build_trapdoor>(
            "build-trapdoor", {.flags = MSB_OP_WHOLE_SET | MSB_OP_TRAPDOOR,
                               .summary = "n field multiplications and one point multiplication",
                               .same_as = "build"})
        .operation<&State::witness_trapdoor>(
            "witness-trapdoor", {.flags = MSB_OP_MEMBERS | MSB_OP_TRAPDOOR,
                                 .summary = "One inversion and one point multiplication",
                                 .same_as = "witness"})
        .operation<&State::witness_trapdoor>(
            "witness-all-trapdoor", {.flags = MSB_OP_WHOLE_SET | MSB_OP_MEMBERS | MSB_OP_TRAPDOOR,
                                     .summary = "witness-trapdoor for every member",
                                     .same_as = "witness"})
        .operation<&State::add_trapdoor>("add-trapdoor", {.flags = changes | MSB_OP_NEEDS_SET,
                                                          .summary = "One point multiplication",
                                                          .same_as = "add"})
        .operation<&State::remove_trapdoor>(
            "remove-trapdoor", {.flags = changes | MSB_OP_MEMBERS,
                                .summary = "One inversion and one point multiplication",
                                .same_as = "remove"})
        .operation<&State::bare_call>(
            "bare-call",
            {.flags = MSB_OP_PROBE, .summary = "Two Miller loops and one final exponentiation"})
        .operation<&State::bare_hash>("bare-hash",
                                      {.flags = MSB_OP_PROBE, .summary = "SHA-256 of 128 bytes"});
    plugin.schemes.front().impls = {impl};
    plugin.libraries = {{"blst", MSB_BLST_VERSION},
                        {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}};
}

#endif

sdk::Plugin describe() {
    sdk::Scheme scheme{
        .id = scheme_id,
        .kind = MSB_KIND_ACCUMULATOR,
        .summary = "Nguyen's pairing accumulator on BLS12-381, with a published trapdoor",
        .family = "nguyen",
        .source = "Nguyen, \"Accumulators from Bilinear Pairings and Applications\"",
        .security_bits = 0,
        .assumption = "q-strong Diffie-Hellman, which would need the trapdoor to be secret",
        .caveats =
            {"The trapdoor of these parameters is published, so anyone can forge a witness. The "
             "costs are those of a real set-up.",
             "Kumar, Lafourcade and Lauradoux warn that Tartary et al. attacked the scheme's "
             "collision resistance as Nguyen modelled it, and that Zhang and Chen showed it to be "
             "insecure in spite of the proposed patch.",
             "The public parameters grow with the set: 48 bytes for each member, beside the 96 "
             "that a verifier needs.",
             "add and remove update the value alone. Each holder updates its own witness."},
        .flags = MSB_SCHEME_TRUSTED_SETUP | MSB_SCHEME_TIMING_ONLY,
        .digest_bytes = 48,
        .witness_bytes = 48,
        .public_bytes = 96 + 48,
        .properties = {
            {"hash", "sha256"}, {"curve", "bls12-381"}, {"public_bytes_per_element", "48"}}};
    sdk::Plugin plugin{.name = "nguyen", .schemes = {std::move(scheme)}};
    add_implementation(plugin);
    return plugin;
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
