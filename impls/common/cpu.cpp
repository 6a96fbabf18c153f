#include "common/cpu.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

namespace msb {
namespace {

/// Where CPUID reports a feature.
enum Register { leaf1_ecx, leaf7_ebx, leaf7_ecx, not_x86 };

/// The bits of XCR0 by which the operating system says that it saves these registers.
enum Saved : uint32_t { xmm = 0, ymm = 0x06, zmm = 0xe6 };

struct Description {
    Feature feature;
    const char *name;
    Register where;
    unsigned bit;
    Saved saved;
};

constexpr std::array descriptions = {
    Description{Feature::ssse3, "SSSE3", leaf1_ecx, 9, xmm},
    Description{Feature::sse41, "SSE4.1", leaf1_ecx, 19, xmm},
    Description{Feature::pclmulqdq, "PCLMULQDQ", leaf1_ecx, 1, xmm},
    Description{Feature::aes, "AES-NI", leaf1_ecx, 25, xmm},
    Description{Feature::bmi1, "BMI1", leaf7_ebx, 3, xmm},
    Description{Feature::bmi2, "BMI2", leaf7_ebx, 8, xmm},
    Description{Feature::adx, "ADX", leaf7_ebx, 19, xmm},
    Description{Feature::gfni, "GFNI", leaf7_ecx, 8, xmm},
    Description{Feature::avx, "AVX", leaf1_ecx, 28, ymm},
    Description{Feature::avx2, "AVX2", leaf7_ebx, 5, ymm},
    Description{Feature::vaes, "VAES", leaf7_ecx, 9, ymm},
    Description{Feature::vpclmulqdq, "VPCLMULQDQ", leaf7_ecx, 10, ymm},
    Description{Feature::avx512f, "AVX-512 F", leaf7_ebx, 16, zmm},
    Description{Feature::avx512dq, "AVX-512 DQ", leaf7_ebx, 17, zmm},
    Description{Feature::avx512bw, "AVX-512 BW", leaf7_ebx, 30, zmm},
    Description{Feature::avx512vl, "AVX-512 VL", leaf7_ebx, 31, zmm},
    Description{Feature::avx512vbmi, "AVX-512 VBMI", leaf7_ecx, 1, zmm},
    Description{Feature::avx512vbmi2, "AVX-512 VBMI2", leaf7_ecx, 6, zmm},
    Description{Feature::avx512ifma, "AVX-512 IFMA", leaf7_ebx, 21, zmm},
    Description{Feature::pmull, "PMULL", not_x86, 0, xmm},
};

using FeatureSet = std::bitset<descriptions.size()>;

size_t index(Feature feature) { return static_cast<size_t>(feature); }

FeatureSet detect() {
    FeatureSet found;
#if defined(__x86_64__)
    std::array<uint32_t, not_x86 + 1> registers{};
    uint32_t eax = 0, ebx = 0, edx = 0, xcr0 = 0;
    __get_cpuid(1, &eax, &ebx, &registers[leaf1_ecx], &edx);
    __get_cpuid_count(7, 0, &eax, &registers[leaf7_ebx], &registers[leaf7_ecx], &edx);
    // XGETBV itself faults unless the operating system has enabled XSAVE.
    if ((registers[leaf1_ecx] & bit_OSXSAVE) != 0) {
        __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(edx) : "c"(0));
    }
    for (const Description &each : descriptions) {
        found[index(each.feature)] =
            (registers[each.where] >> each.bit & 1) != 0 && (xcr0 & each.saved) == each.saved;
    }
#elif defined(__aarch64__)
    found[index(Feature::pmull)] = (getauxval(AT_HWCAP) & HWCAP_PMULL) != 0;
#endif
    return found;
}

std::vector<Feature> features_of(Isa isa) {
    using enum Feature;
    std::vector<Feature> features;
    if (isa >= Isa::sse41) features = {ssse3, sse41};
    if (isa >= Isa::avx2) features = {avx2};
    if (isa >= Isa::avx512) features = {avx2, avx512f, avx512bw, avx512vl};
    return features;
}

} // namespace

bool cpu_has(Feature feature) {
    // CPUID traps in a virtual machine, so ask once.
    static const FeatureSet present = detect();
    return present[index(feature)];
}

bool cpu_has(Isa isa) {
    return std::ranges::all_of(features_of(isa), [](Feature each) { return cpu_has(each); });
}

Isa best_isa() {
    for (const Isa isa : {Isa::avx512, Isa::avx2, Isa::sse41}) {
        if (cpu_has(isa)) return isa;
    }
    return Isa::portable;
}

std::string cpu_lacks(Isa isa, std::initializer_list<Feature> more) {
    FeatureSet wanted;
    for (const Feature feature : features_of(isa)) wanted.set(index(feature));
    for (const Feature feature : more) wanted.set(index(feature));

    std::vector<const char *> names;
    for (const Description &each : descriptions) {
        if (wanted[index(each.feature)] && !cpu_has(each.feature)) names.push_back(each.name);
    }
    std::string text;
    for (size_t i = 0; i < names.size(); ++i) {
        text += i == 0 ? "needs a CPU with " : i + 1 == names.size() ? " and " : ", ";
        text += names[i];
    }
    return text;
}

std::string cpu_lacks(std::initializer_list<Feature> features) {
    return cpu_lacks(Isa::portable, features);
}

} // namespace msb
