// The elliptic-curve accumulators. docs/schemes/ecc.md defines them.
#include "accumulator/asymmetric.hpp"
#include "accumulator/operations.hpp"
#include "ecc/group.hpp"

#include <openssl/crypto.h>
#include <openssl/obj_mac.h>

namespace {

using namespace msb;
using State = accumulator::Asymmetric<ecc::Group>;

constexpr ecc::Curve secp256r1{"secp256r1", NID_X9_62_prime256v1, 32};

sdk::Scheme scheme(const ecc::Curve &curve, const accumulator::HashKind &hash) {
    const std::string id = std::string("ecc-") + curve.id + "-" + hash.id;
    return {.id = id,
            .kind = MSB_KIND_ACCUMULATOR,
            .summary = std::string("Forgeable elliptic-curve accumulator on ") + curve.id +
                       " with " + hash.name + " hashes as scalars",
            .family = "ecc",
            .source = std::string("The scheme of Karlof et al., as in ") + accumulator::survey,
            .security_bits = 0,
            .assumption = "None holds, because the order of the group is public",
            .caveats = {"Anyone can forge a witness for any element: multiply the value by the "
                        "inverse of the element's scalar.",
                        "As in the paper, build and witness do one point multiplication for each "
                        "member. Multiplying the scalars first would need just one."},
            .flags = MSB_SCHEME_BROKEN | MSB_SCHEME_NOT_COLLISION_FREE,
            .digest_bytes = curve.compressed_bytes(),
            .witness_bytes = curve.uncompressed_bytes(),
            .impls = {accumulator::with_standard_operations(sdk::ImplOf<State>(
                "openssl", "One EC_POINT_mul for each scalar", id, curve, hash))}};
}

sdk::Plugin describe() {
    return {.name = "ecc",
            .schemes = {scheme(secp256r1, accumulator::openssl_sha256)},
            .libraries = {{"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
