#include "ecmh/backend.hpp"

namespace msb::ecmh {
namespace {

#ifdef __x86_64__
Backend avx2(bool wide_products, const Backend *narrow) {
    return {.name = "avx2",
            .summary = "Batches in 4 lanes of AVX2, with VPCLMULQDQ if the CPU has it: affine sums "
                       "and byte-shuffle half-traces. One element goes as in clmul",
            .unavailable = cpu_lacks(Isa::avx2, {Feature::pclmulqdq}),
            .hash = Isa::avx2,
            .points = clmul_points,
            .point_layout = Layout::blocks,
            .tunings = &clmul_tunings,
            .lanes = wide_products ? avx2_vpclmul_lanes : avx2_pclmul_lanes,
            .narrow = narrow};
}
#endif

std::vector<Backend> list() {
    std::vector<Backend> all;
#ifdef __x86_64__
    all.push_back(
        {.name = "avx512",
         .summary = "Batches in 8 lanes of AVX-512 with affine sums, and bit matrices in place "
                    "of all tables",
         .unavailable =
             cpu_lacks(Isa::avx512, {Feature::avx512vbmi, Feature::avx512vbmi2, Feature::pclmulqdq,
                                     Feature::vpclmulqdq, Feature::gfni}),
         .hash = Isa::avx512,
         .points = avx512_points,
         .point_layout = Layout::rows,
         .tunings = &avx512_tunings,
         .lanes = avx512_lanes,
         .lane_layout = Layout::matrices});
    static const Backend narrow_avx2 = avx2(false, nullptr);
    all.push_back(avx2(cpu_has(Feature::vpclmulqdq), &narrow_avx2));
    all.push_back({.name = "clmul",
                   .summary = "The paper's algorithm on PCLMULQDQ: tables, Itoh-Tsujii, a "
                              "lambda-projective sum and Montgomery's trick",
                   .unavailable = cpu_lacks(Isa::sse41, {Feature::pclmulqdq}),
                   .hash = Isa::sse41,
                   .points = clmul_points,
                   .point_layout = Layout::blocks,
                   .tunings = &clmul_tunings});
#elif defined(__aarch64__)
    all.push_back({.name = "neon",
                   .summary = "Batches in 2 lanes of NEON with PMULL: affine sums and byte-shuffle "
                              "half-traces. One element goes by the paper's algorithm",
                   .unavailable = cpu_lacks({Feature::pmull}),
                   .hash = Isa::portable,
                   .points = neon_points,
                   .point_layout = Layout::blocks,
                   .tunings = &clmul_tunings,
                   .lanes = neon_lanes});
#endif
    all.push_back({.name = "portable",
                   .summary = "The paper's algorithm on 64-bit integer multiplication",
                   .unavailable = "",
                   .hash = Isa::portable,
                   .points = portable_points,
                   .point_layout = Layout::blocks,
                   .tunings = &portable_tunings});
    return all;
}

} // namespace

const std::vector<Backend> &backends() {
    static const std::vector<Backend> all = list();
    return all;
}

} // namespace msb::ecmh
