// Reading the constant-rate counter, and instruction chains of known latency, for each
// architecture.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb {

/// What keeps the work from leaking out of the timed bracket.
enum class Fence {
    light, ///< LFENCE, or ISB on Arm
    cpuid  ///< The papers' bracket. A hypervisor traps it, which is slow and disturbs the caches.
};

/// A chain is `blocks` times this many dependent instructions.
constexpr size_t chain_block = 64;

#define MSB_CHAIN(instruction, blocks)                                                             \
    uint64_t value = 3;                                                                            \
    for (size_t i = 0; i < (blocks); ++i) {                                                        \
        asm volatile(".rept 64\n" instruction "\n.endr" : "+r"(value) : "r"(uint64_t{5}) : "cc");  \
    }

/// Instructions that need nothing but a slot to issue in. A busy second thread of the same core
/// takes about half of those, while it hardly delays a dependent chain.
struct IdleChain {
    static void run(size_t blocks) { MSB_CHAIN("nop", blocks) }
};

#if defined(__x86_64__)

constexpr const char *counter_name = "rdtsc";
constexpr const char *light_fence_name = "lfence";
constexpr bool has_cpuid = true;

template <Fence fence> inline uint64_t ticks_before() {
    uint32_t low = 0;
    uint32_t high = 0;
    if constexpr (fence == Fence::cpuid) {
        asm volatile("cpuid\nrdtsc" : "+a"(low), "=d"(high) : : "rbx", "rcx", "memory");
    } else {
        asm volatile("lfence\nrdtsc\nlfence" : "=a"(low), "=d"(high) : : "memory");
    }
    return uint64_t{high} << 32 | low;
}

template <Fence fence> inline uint64_t ticks_after() {
    uint32_t low = 0;
    uint32_t high = 0;
    if constexpr (fence == Fence::cpuid) {
        asm volatile("rdtscp" : "=a"(low), "=d"(high) : : "rcx", "memory");
        uint32_t leaf = 0;
        asm volatile("cpuid" : "+a"(leaf) : : "rbx", "rcx", "rdx", "memory");
    } else {
        asm volatile("lfence\nrdtsc\nlfence" : "=a"(low), "=d"(high) : : "memory");
    }
    return uint64_t{high} << 32 | low;
}

/// Three cycles on Intel's large cores since Core 2 and on every Zen.
struct CalibrationChain {
    static constexpr const char *name = "imul";
    static constexpr double latency = 3;
    static void run(size_t blocks) { MSB_CHAIN("imul %1, %0", blocks) }
};

/// Another instruction with another latency, to check the calibration. It takes a register, since
/// some cores fold chains of immediate operands at renaming.
struct CheckChain {
    static constexpr const char *name = "add";
    static constexpr double latency = 1;
    static void run(size_t blocks) { MSB_CHAIN("add %1, %0", blocks) }
};

#elif defined(__aarch64__)

constexpr const char *counter_name = "cntvct_el0";
constexpr const char *light_fence_name = "isb";
constexpr bool has_cpuid = false;

template <Fence> inline uint64_t ticks_before() {
    uint64_t ticks = 0;
    asm volatile("isb\nmrs %0, cntvct_el0\nisb" : "=r"(ticks) : : "memory");
    return ticks;
}
template <Fence fence> inline uint64_t ticks_after() { return ticks_before<fence>(); }

/// The latency of a multiplication differs between Arm cores; these two take one cycle on all.
struct CalibrationChain {
    static constexpr const char *name = "add";
    static constexpr double latency = 1;
    static void run(size_t blocks) { MSB_CHAIN("add %0, %0, %1", blocks) }
};
struct CheckChain {
    static constexpr const char *name = "eor";
    static constexpr double latency = 1;
    static void run(size_t blocks) { MSB_CHAIN("eor %0, %0, %1", blocks) }
};

#else
#error "msetbench has a timer only for x86-64 and aarch64"
#endif

#undef MSB_CHAIN

} // namespace msb
