// The secure Bloom filters. docs/schemes/bloom.md defines them.
#include "accumulator/operations.hpp"
#include "bloom/filter.hpp"

#include <openssl/crypto.h>

namespace {

using namespace msb;
using bloom::Filter;

/// One library's version of the scheme's hash, which makes one implementation.
struct Backend {
    const char *name;
    const char *summary;
    accumulator::HashKind hash;
};

sdk::Impl implementation(const std::string &id, uint32_t k, const Backend &backend) {
    return accumulator::with_standard_operations(
               sdk::ImplOf<Filter>(backend.name, backend.summary, id, k, backend.hash))
        .operation<&Filter::fill>(
            "fill", {.flags = MSB_OP_NO_ITEMS | MSB_OP_NEEDS_SET,
                     .summary = "Outputs how many bits are set and how many there are"})
        .param("capacity", MSB_PARAM_INTEGER,
               "The elements to make room for. By default, those that build is given", "100");
}

sdk::Scheme scheme(uint32_t k, const std::vector<Backend> &backends) {
    const accumulator::HashKind &hash = backends.front().hash;
    const std::string count = std::to_string(k);
    sdk::Scheme made{
        .id = "bloom-" + count + "-" + hash.id,
        .kind = MSB_KIND_ACCUMULATOR,
        .summary = "Bloom filter with " + count + " calls of " + hash.name + " for each element",
        .family = "bloom",
        .source = accumulator::survey,
        .security_bits = static_cast<double>(k),
        .assumption = "The hash is a random oracle, the adversary chooses no members, and the set "
                      "is within the capacity",
        .caveats = {"Not collision-free: whoever chooses " + count +
                        " members or fewer can cheaply make a given non-member verify.",
                    "The value grows in proportion to the capacity. Beyond the capacity, false "
                    "positives are likelier than 2^-" +
                        count + "."},
        .flags = MSB_SCHEME_NOT_COLLISION_FREE};
    for (const Backend &backend : backends) {
        made.impls.push_back(implementation(made.id, k, backend));
    }
    return made;
}

sdk::Plugin describe() {
    const Backend sha256{"openssl", "OpenSSL's direct SHA-256 calls", accumulator::openssl_sha256};
    return {.name = "bloom",
            .schemes = {scheme(128, {sha256})},
            .libraries = {{"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)}}};
}

} // namespace

const msb_plugin *msetbench_plugin_v1() { return sdk::publish(describe); }
