#include "ecmh/accumulators.hpp"

#include <algorithm>

namespace msb::ecmh {
namespace {

/// Pads rows and areas, whose sizes are powers of two, so that they use different cache sets.
constexpr size_t line_words = 8;
constexpr size_t area_padding = 17 * line_words;
constexpr size_t max_lanes = 16;

} // namespace

Accumulators::Accumulators(sdk::Host host, const Engine &engine)
    : engine_(engine), shape_(engine.shape()), stride_(shape_.capacity + line_words),
      area_(shape_.capacity / shape_.lanes * shape_.vector_words + area_padding),
      memory_(host.array<uint64_t>(3 * area_ + stride_ * engine.field().words)),
      sums_(memory_.get()), points_(sums_ + area_), links_(points_ + area_),
      input_(links_ + area_) {}

// With A accumulators, n elements take n / A pairs of inversions and the digest takes A additions.
// A pair costs about 64 additions, so the sum is least near A^2 = 64 n.
size_t Accumulators::next_run(size_t waiting) const {
    size_t run = shape_.capacity;
    while (run > 64 && run * run / 128 > absorbed_ + waiting) run /= 2;
    return std::min(run, waiting);
}

bool Accumulators::absorb(size_t count, Masks *masks) {
    if (count == 0) return true;
    const auto [lanes, vector_words, capacity] = shape_;
    const size_t vectors = (count + lanes - 1) / lanes;
    const size_t spare = vectors * lanes - count;
    absorbed_ += count;
    if (vectors > used_) {
        std::copy(engine_.offsets() + used_ * vector_words,
                  engine_.offsets() + vectors * vector_words, sums_ + used_ * vector_words);
        used_ = vectors;
    }

    // The spare lanes of the last vector add a repeated element, and are then put back.
    uint64_t *last = sums_ + (vectors - 1) * vector_words;
    uint64_t saved[2 * max_words * max_lanes];
    if (spare != 0) {
        std::copy_n(last, vector_words, saved);
        for (int word = 0; word < engine_.field().words; ++word) {
            uint64_t *row = input_ + word * stride_;
            std::fill_n(row + count, spare, row[0]);
        }
    }
    const LaneKernel &kernel = *engine_.lanes();
    if (!kernel.encode(input_, stride_, vectors, points_, links_, masks) ||
        !kernel.add(sums_, points_, vectors, links_, masks)) {
        return false;
    }
    for (size_t lane = lanes - spare; lane < lanes; ++lane) {
        for (size_t i = lane; i < vector_words; i += lanes) last[i] = saved[i];
    }
    return true;
}

Point Accumulators::total(Masks *masks) const {
    const size_t vector_words = shape_.vector_words;
    std::copy_n(sums_, used_ * vector_words, points_);
    size_t left = used_;
    // Each round adds the upper half to the lower. What a zero denominator leaves, and the last
    // vector, go through the complete group law.
    while (left > 1) {
        const size_t half = left / 2;
        const uint64_t *upper = points_ + (left - half) * vector_words;
        if (!engine_.lanes()->add(points_, upper, half, links_, masks)) break;
        left -= half;
    }
    Point sum = engine_.negated(engine_.offset_sum(used_));
    for (size_t v = 0; v < left; ++v) engine_.add_lanes(sum, points_ + v * vector_words);
    return sum;
}

} // namespace msb::ecmh
