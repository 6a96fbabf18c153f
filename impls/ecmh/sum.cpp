#include "ecmh/sum.hpp"

#include <algorithm>
#include <bit>

namespace msb::ecmh {

Sum::Sum(sdk::Host host, const Engine &engine, bool blinded, Coordinates coordinates)
    : host_(host), engine_(engine), blinded_(blinded), coordinates_(coordinates) {}

Masks *Sum::masks() const {
    if (!blinded_) return nullptr;
    if (!masks_) masks_ = seeded_masks(host_);
    return &*masks_;
}

Accumulators &Sum::accumulators() {
    if (!accumulators_) accumulators_.emplace(host_, engine_);
    return *accumulators_;
}

void Sum::add(uint64_t *w, size_t count, Weights weights) {
    const PointKernel &kernel = engine_.points();
    const size_t words = engine_.field().words;
    uint64_t affine[max_run * 2 * max_words];
    if (blinded_ && offset_.kind == Kind::infinity) {
        Limbs random;
        masks()->fill(random.w, words);
        kernel.encode(random.w, 1, affine, masks());
        kernel.add_affine(offset_, affine, 1, Coordinates::projective);
        kernel.add(sum_, offset_);
    }

    bool units = true;
    for (size_t i = 0; i < count; ++i) {
        // w + 1 has the same c as w and the other lowest bit, so its point is the negative.
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): no field has 0 words
        if (weights.negative(i)) w[i * words] ^= 1;
        units = units && weights.magnitude(i) == 1;
    }
    kernel.encode(w, count, affine, masks());
    if (units) {
        kernel.add_affine(sum_, affine, count, coordinates_);
    } else {
        add_multiples_vartime(affine, count, weights);
    }
}

// Bucket b collects the points whose magnitude has a nonzero digit at 2^b in non-adjacent form, so
// the whole run shares one pass of doublings.
void Sum::add_multiples_vartime(const uint64_t *affine, size_t count, Weights weights) {
    const PointKernel &kernel = engine_.points();
    const size_t words = engine_.field().words;
    uint64_t any_bits = 0;
    for (size_t i = 0; i < count; ++i) any_bits |= weights.magnitude(i);
    std::vector<Point> buckets(std::bit_width(any_bits) + 1);

    for (size_t i = 0; i < count; ++i, affine += 2 * words) {
        uint64_t negative[2 * max_words];
        std::copy_n(affine, 2 * words, negative);
        negative[words] ^= 1;
        // A magnitude is at most 2^63, so the carry cannot overflow.
        uint64_t rest = weights.magnitude(i);
        for (size_t bit = 0; rest != 0; ++bit, rest /= 2) {
            if (rest % 2 == 0) continue;
            const bool borrow = rest % 4 == 3;
            kernel.add_affine(buckets[bit], borrow ? negative : affine, 1, Coordinates::projective);
            if (borrow) ++rest;
        }
    }
    Point multiples;
    for (size_t bit = buckets.size(); bit-- > 0;) {
        kernel.twice(multiples);
        if (buckets[bit].kind != Kind::infinity) kernel.add(multiples, buckets[bit]);
    }
    add(multiples);
}

void Sum::add_sliced(size_t count, Weights weights) {
    Accumulators &lanes = accumulators();
    uint64_t *input = lanes.input();
    size_t units = count;
    if (weights.given != nullptr) {
        add_gathered(count, weights, false);
        units = 0;
        for (size_t i = 0; i < count; ++i) {
            if (weights.magnitude(i) != 1) continue;
            for (int word = 0; word < engine_.field().words; ++word) {
                input[word * lanes.stride() + units] = input[word * lanes.stride() + i];
            }
            input[units++] ^= weights.negative(i) ? 1 : 0;
        }
    } else if (weights.negate) {
        for (size_t i = 0; i < count; ++i) input[i] ^= 1;
    }
    if (!lanes.absorb(units, masks())) add_gathered(units, {}, true);
}

/// Sends sliced inputs through `add`: those of magnitude 1 if `units`, else those of more.
void Sum::add_gathered(size_t count, Weights weights, bool units) {
    Accumulators &lanes = accumulators();
    const size_t words = engine_.field().words;
    uint64_t w[max_run * max_words];
    int64_t given[max_run];
    for (size_t i = 0; i < count;) {
        size_t run = 0;
        for (; i < count && run < max_run; ++i) {
            if (!units && weights.magnitude(i) <= 1) continue;
            for (size_t word = 0; word < words; ++word) {
                w[run * words + word] = lanes.input()[word * lanes.stride() + i];
            }
            given[run++] = units ? 1 : weights.given[i];
        }
        if (run != 0) add(w, run, {given, weights.negate});
    }
}

Point Sum::total() const {
    Point total = sum_;
    if (accumulators_) engine_.points().add(total, accumulators_->total(masks()));
    if (blinded_) engine_.points().add(total, engine_.negated(offset_));
    return total;
}

void Sum::replace(const Point &point) {
    sum_ = point;
    offset_ = {};
    if (accumulators_) accumulators_->clear();
}

} // namespace msb::ecmh
