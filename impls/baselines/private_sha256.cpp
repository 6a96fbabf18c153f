// OpenSSL's SHA-256 as it runs on a CPU without the SHA extensions.
//
// The library chooses its code by one variable for the whole process, and masking that would slow
// the yardstick too. So this plugin links a copy of the one assembly file, taken from the installed
// libcrypto.a, and gives it a variable of its own. Neither symbol leaves the plugin.
#include "baselines/libraries.hpp"
#include "common/cpu.hpp"

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <cstring>

extern "C" {
/// Laid out as in the manual page OPENSSL_ia32cap. Each release reads only its first few words.
uint32_t OPENSSL_ia32cap_P[16];
void sha256_block_data_order(SHA256_CTX *context, const void *blocks, size_t count);
}

namespace msb::baselines {
namespace {

/// Sets every bit that the assembly looks at, but the one for the SHA extensions.
bool describe_cpu() {
    const auto bit = [](bool present, int position) { return present ? 1U << position : 0; };
    OPENSSL_ia32cap_P[0] = bit(__builtin_cpu_is("intel"), 30);
    OPENSSL_ia32cap_P[1] = bit(cpu_has(Feature::ssse3), 9) | bit(cpu_has(Feature::avx), 28);
    OPENSSL_ia32cap_P[2] = bit(cpu_has(Feature::bmi1), 3) | bit(cpu_has(Feature::avx2), 5) |
                           bit(cpu_has(Feature::bmi2), 8);
    return true;
}

} // namespace

void sha256_openssl_no_sha_ni(const uint8_t *data, size_t size, uint8_t *out) {
    [[maybe_unused]] static const bool described = describe_cpu();
    constexpr size_t block = SHA256_CBLOCK;
    SHA256_CTX context;
    SHA256_Init(&context);
    if (size >= block) sha256_block_data_order(&context, data, size / block);

    const size_t rest = size % block;
    const uint64_t bits = __builtin_bswap64(8 * size);
    const size_t blocks = rest + 1 + sizeof bits <= block ? 1 : 2;
    uint8_t padded[2 * block] = {};
    if (rest != 0) std::memcpy(padded, data + size - rest, rest);
    padded[rest] = 0x80;
    std::memcpy(padded + blocks * block - sizeof bits, &bits, sizeof bits);
    sha256_block_data_order(&context, padded, blocks);

    for (uint32_t &word : context.h) word = __builtin_bswap32(word);
    std::memcpy(out, context.h, sha256_bytes);
}

} // namespace msb::baselines
