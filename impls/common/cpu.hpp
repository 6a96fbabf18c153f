// What this CPU, with its operating system, can run. Call these from code built without extra
// flags.
#pragma once

#include <initializer_list>
#include <string>

namespace msb {

/// A feature of another architecture is simply absent.
enum class Feature {
    ssse3,
    sse41,
    pclmulqdq,
    aes,
    bmi1,
    bmi2,
    adx,
    gfni,
    avx,
    avx2,
    vaes,
    vpclmulqdq,
    avx512f,
    avx512dq,
    avx512bw,
    avx512vl,
    avx512vbmi,
    avx512vbmi2,
    avx512ifma,
    pmull
};

/// The instruction sets that shared kernels are built for. Each includes those before it, and
/// `avx512` stands for AVX-512 F, BW and VL.
enum class Isa { portable, sse41, avx2, avx512 };

[[nodiscard]] bool cpu_has(Feature feature);
[[nodiscard]] bool cpu_has(Isa isa);
[[nodiscard]] Isa best_isa();

/// For Impl::unavailable: empty if all is there, else such as "needs a CPU with AVX2 and GFNI".
[[nodiscard]] std::string cpu_lacks(Isa isa, std::initializer_list<Feature> more = {});
[[nodiscard]] std::string cpu_lacks(std::initializer_list<Feature> features);

} // namespace msb
