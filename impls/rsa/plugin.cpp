// The RSA accumulators. docs/schemes/rsa.md defines them.
#include "accumulator/operations.hpp"
#include "rsa/moduli.hpp"
#include "rsa/trapdoor.hpp"
#include "rsa/ufo.hpp"

#include <openssl/crypto.h>

namespace {

using namespace msb;
using rsa::Representative;

/// The docs derive both figures.
struct RatedHash {
    const accumulator::HashKind &kind;
    int forgery_bits; ///< With hashed exponents. It depends on the length of the hash alone.
    int collision_bits;
};

const RatedHash sha1{accumulator::openssl_sha1, 22, 63};
const RatedHash sha256{accumulator::openssl_sha256, 30, 128};
const RatedHash sha3{accumulator::openssl_sha3, 30, 128};

constexpr const char *one_call = "One mpz_powm for each exponent";

/// What all schemes share. `variant` is empty, or the word in the id before the length.
sdk::Scheme outline(const std::string &variant, const rsa::Setup &setup) {
    const bool prime = setup.representative == Representative::prime;
    const std::string bits = std::to_string(setup.bits);
    return {.id = "rsa-" + variant + bits + "-" + setup.hash.id + (prime ? "-prime" : ""),
            .kind = MSB_KIND_ACCUMULATOR,
            .summary = "RSA accumulator with a " + bits + "-bit modulus and " + setup.hash.name +
                       (prime ? " prime representatives" : " hashes") + " as exponents",
            .family = "rsa",
            .source = std::string(prime ? "The schemes of Barić and Pfitzmann, Camenisch and "
                                          "Lysyanskaya, and Li, Li and Xue"
                                        : "Benaloh and de Mare's scheme") +
                      ", as in " + accumulator::survey,
            .digest_bytes = setup.bits / 8,
            .witness_bytes = setup.bits / 8,
            .public_bytes = setup.bits / 8,
            .properties = {{"bits", bits},
                           {"hash", setup.hash.id},
                           {"representative", prime ? "prime" : "hashed"}}};
}

template <class State> sdk::ImplOf<State> with_dynamic_operations(sdk::ImplOf<State> impl) {
    return accumulator::with_asymmetric_operations(std::move(impl))
        .template operation<&State::witness_absent>("witness-absent")
        .template operation<&State::verify_absent>("verify-absent")
        // The value is the witness of whichever member comes next.
        .template operation<&State::update_witness_add>(
            "update-witness-add", {.flags = MSB_OP_NEEDS_SET,
                                   .summary = "A holder updates one witness after an add",
                                   .extras_from = "digest"})
        .template operation<&State::update_witness_remove>(
            "update-witness-remove", {.flags = MSB_OP_MEMBERS,
                                      .summary = "A holder updates one witness after a remove",
                                      .extras_from = "stale-witness",
                                      .same_as = "witness"})
        .template operation<&State::stale_witness>(
            "stale-witness",
            {.flags = MSB_OP_MEMBERS, .summary = "Makes an input for update-witness-remove"});
}

sdk::Scheme trusted_scheme(const rsa::Modulus &modulus, const RatedHash &hash,
                           Representative representative) {
    const rsa::Setup setup{modulus.bits, modulus.hex, hash.kind, representative};
    sdk::Scheme scheme = outline("", setup);
    scheme.flags = MSB_SCHEME_TRUSTED_SETUP;
    scheme.properties.emplace_back("modulus-security-bits", std::to_string(modulus.security_bits));
    const auto gmp = [&]<class State>(std::type_identity<State>) {
        // An example doubles the checks, and one length and hash is enough to cover the parameter.
        return sdk::ImplOf<State>("gmp", one_call, scheme.id, setup)
            .param("modulus", MSB_PARAM_BYTES, "Your own product of two safe primes, big-endian",
                   &hash == &sha256 ? modulus.example_hex : nullptr);
    };
    if (representative == Representative::prime) {
        scheme.security_bits = std::min(hash.collision_bits, modulus.security_bits);
        scheme.assumption = "Strong RSA, and that the hash is collision resistant";
        scheme.impls = {with_dynamic_operations(gmp(std::type_identity<rsa::Dynamic>{}))};
    } else {
        scheme.security_bits = std::min(hash.forgery_bits, modulus.security_bits);
        scheme.assumption = "Strong RSA, and that no non-member's exponent divides the product of "
                            "the members' exponents";
        scheme.flags |= MSB_SCHEME_NOT_COLLISION_FREE;
        scheme.caveats = {"Not collision-free, as the exponents are not prime: whoever chooses "
                          "members can forge a witness after about 2^" +
                          std::to_string(hash.forgery_bits) +
                          " hashes and smoothness tests. With honest members the work falls "
                          "towards that figure as the set grows."};
        scheme.impls = {accumulator::with_asymmetric_operations(
            gmp(std::type_identity<accumulator::Asymmetric<rsa::Group>>{}))};
    }
    scheme.caveats.emplace_back("Whoever knows the factors of the modulus can forge any witness. "
                                "Those of the built-in one were discarded, which you have to take "
                                "on trust.");
    scheme.caveats.emplace_back("Not post-quantum: Shor's algorithm factors the modulus.");
    if (modulus.bits < 2048) scheme.caveats.emplace_back("The modulus is too short for new uses.");
    if (&hash == &sha1) accumulator::mark_as_sha1(scheme);
    return scheme;
}

sdk::Scheme trapdoor_scheme() {
    using State = rsa::Trapdoor;
    static const std::string modulus =
        mpz_class(mpz_class(rsa::published_p, 16) * mpz_class(rsa::published_q, 16)).get_str(16);
    const rsa::Setup setup{2048, modulus.c_str(), sha256.kind, Representative::prime};
    sdk::Scheme scheme = outline("trapdoor-", setup);
    scheme.summary += ", whose factors are published to time the trapdoor";
    scheme.assumption = "None holds, because the factors of the modulus are public";
    scheme.caveats = {"The factors of this modulus are in the source, so anyone can forge any "
                      "witness. It exists to time the operations that need them."};
    scheme.flags = MSB_SCHEME_TIMING_ONLY | MSB_SCHEME_BROKEN | MSB_SCHEME_TRUSTED_SETUP;
    scheme.impls = {
        with_dynamic_operations(
            sdk::ImplOf<State>("gmp", one_call, scheme.id, setup, rsa::published_p))
            .operation<&State::build_trapdoor>(
                "build-trapdoor", {.flags = MSB_OP_TRAPDOOR | MSB_OP_WHOLE_SET,
                                   .summary = "One power of the reduced product of the exponents",
                                   .same_as = "build"})
            .operation<&State::witness_trapdoor>("witness-trapdoor",
                                                 {.flags = MSB_OP_TRAPDOOR | MSB_OP_MEMBERS,
                                                  .summary = "A witness as a root of the value",
                                                  .same_as = "witness"})
            .operation<&State::witness_absent_trapdoor>(
                "witness-absent-trapdoor", {.flags = MSB_OP_TRAPDOOR | MSB_OP_NEEDS_SET,
                                            .summary = "A witness of absence in one short power",
                                            .same_as = "witness-absent"})
            .operation<&State::remove_trapdoor>(
                "remove-trapdoor",
                {.flags = MSB_OP_TRAPDOOR | MSB_OP_SINGLE | MSB_OP_MEMBERS | MSB_OP_CONSUMES,
                 .summary = "The new value as a root of the old one. It updates no witness",
                 .same_as = "remove"})};
    return scheme;
}

sdk::Scheme ufo_scheme() {
    const rsa::Setup setup{rsa::ufo_bits, nullptr, sha256.kind, Representative::prime};
    sdk::Scheme scheme = outline("ufo-", setup);
    scheme.summary += ", with no trapdoor";
    scheme.source = std::string("Sander's RSA-UFO, as in ") + accumulator::survey;
    scheme.assumption =
        "Strong RSA-UFO, which needs a part with two prime factors too large to find";
    scheme.caveats = {
        "Far too small to rely on, so it claims no security. The chance is about 1 "
        "in 4 that none of its 8 parts has two prime factors of 512 bits, and nobody "
        "can check. If one has, it is at least as hard to factor as a 1024-bit modulus."};
    scheme.flags = MSB_SCHEME_TIMING_ONLY;
    scheme.impls = {with_dynamic_operations(sdk::ImplOf<rsa::Dynamic>(
        "gmp", "One mpz_powm for each exponent and part of the modulus", scheme.id, setup))};
    return scheme;
}

sdk::Plugin describe() {
    std::vector<sdk::Scheme> schemes;
    for (const rsa::Modulus &modulus : {rsa::modulus_1024, rsa::modulus_2048, rsa::modulus_3072}) {
        for (const RatedHash *hash : {&sha1, &sha256, &sha3}) {
            schemes.push_back(trusted_scheme(modulus, *hash, Representative::hashed));
            schemes.push_back(trusted_scheme(modulus, *hash, Representative::prime));
        }
    }
    schemes.push_back(trapdoor_scheme());
    schemes.push_back(ufo_scheme());
    return {
        .name = "rsa",
        .schemes = std::move(schemes),
        .libraries = {{"GMP", gmp_version}, {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
