// The RSA accumulators. docs/schemes/rsa.md defines them.
#include "accumulator/asymmetric.hpp"
#include "accumulator/operations.hpp"
#include "rsa/group.hpp"
#include "rsa/moduli.hpp"

#include <openssl/crypto.h>

namespace {

using namespace msb;
using State = accumulator::Asymmetric<rsa::Group>;

/// `forgery_bits` depends on the length of the hash alone. The docs derive it.
sdk::Scheme hashed_scheme(const rsa::Modulus &modulus, const accumulator::HashKind &hash,
                          int forgery_bits) {
    const std::string bits = std::to_string(modulus.bits);
    const std::string id = "rsa-" + bits + "-" + hash.id;
    const rsa::Setup setup{modulus.bits, modulus.hex, hash, rsa::hashed_exponents};
    sdk::ImplOf<State> gmp("gmp", "One mpz_powm for each exponent", id, setup);
    gmp.param("modulus", MSB_PARAM_BYTES, "Your own product of two safe primes, big-endian",
              modulus.example_hex);
    return {
        .id = id,
        .kind = MSB_KIND_ACCUMULATOR,
        .summary = "RSA accumulator with a " + bits + "-bit modulus and " + hash.name +
                   " hashes as exponents",
        .family = "rsa",
        .source = std::string("Benaloh and de Mare's scheme, as in ") + accumulator::survey,
        .security_bits = static_cast<double>(std::min(forgery_bits, modulus.security_bits)),
        .assumption = "Strong RSA, and that no non-member's exponent divides the product of the "
                      "members' exponents",
        .caveats = {"Not collision-free, as the exponents are not prime: whoever chooses members "
                    "can forge a witness after about 2^" +
                        std::to_string(forgery_bits) +
                        " hashes and smoothness tests. With honest members the work falls "
                        "towards that figure as the set grows.",
                    "Whoever knows the factors of the modulus can forge any witness. Those of the "
                    "built-in one were discarded, which you have to take on trust."},
        .flags = MSB_SCHEME_NOT_COLLISION_FREE | MSB_SCHEME_TRUSTED_SETUP,
        .digest_bytes = modulus.bits / 8,
        .witness_bytes = modulus.bits / 8,
        .public_bytes = modulus.bits / 8,
        .properties = {{"modulus-security-bits", std::to_string(modulus.security_bits)}},
        .impls = {accumulator::with_standard_operations(gmp)}};
}

sdk::Plugin describe() {
    return {
        .name = "rsa",
        .schemes = {hashed_scheme(rsa::modulus_2048, accumulator::openssl_sha256, 30)},
        .libraries = {{"GMP", gmp_version}, {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
