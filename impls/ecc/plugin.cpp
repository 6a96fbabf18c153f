// The elliptic-curve accumulators. docs/schemes/ecc.md defines them.
#include "accumulator/asymmetric.hpp"
#include "accumulator/operations.hpp"
#include "ecc/group.hpp"

#include <openssl/crypto.h>
#include <openssl/obj_mac.h>

namespace {

using namespace msb;
using State = accumulator::Asymmetric<ecc::Group>;

constexpr ecc::Curve curves[] = {
    {"secp160r1", NID_secp160r1, 20}, {"secp256r1", NID_X9_62_prime256v1, 32},
    {"secp521r1", NID_secp521r1, 66}, {"sect163r1", NID_sect163r1, 21},
    {"sect283r1", NID_sect283r1, 36}, {"sect571r1", NID_sect571r1, 72}};

/// Some distributions build OpenSSL without its small or binary curves.
bool openssl_has(const ecc::Curve &curve) {
    std::vector<EC_builtin_curve> known(EC_get_builtin_curves(nullptr, 0));
    EC_get_builtin_curves(known.data(), known.size());
    return std::ranges::any_of(known, [&](const auto &each) { return each.nid == curve.nid; });
}

sdk::Scheme scheme(const ecc::Curve &curve, const accumulator::HashKind &hash) {
    const std::string id = std::string("ecc-") + curve.id + "-" + hash.id;
    sdk::ImplOf<State> openssl("openssl", "One EC_POINT_mul for each scalar", id, curve, hash);
    if (!openssl_has(curve)) openssl.unavailable = std::string("needs an OpenSSL with ") + curve.id;
    const bool binary = std::string_view(curve.id).starts_with("sect");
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
            .properties = {{"curve", curve.id},
                           {"field", binary ? "binary" : "prime"},
                           {"hash", hash.id}},
            .impls = {accumulator::with_asymmetric_operations(openssl)}};
}

sdk::Plugin describe() {
    std::vector<sdk::Scheme> schemes;
    for (const ecc::Curve &curve : curves) {
        schemes.push_back(scheme(curve, accumulator::openssl_sha1));
        accumulator::mark_as_sha1(schemes.back());
        schemes.push_back(scheme(curve, accumulator::openssl_sha256));
        schemes.push_back(scheme(curve, accumulator::openssl_sha3));
    }
    return {.name = "ecc",
            .schemes = std::move(schemes),
            .libraries = {{"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
