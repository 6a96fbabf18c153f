// What the ECMH tests share: a host, and engines on every back end that this CPU runs.
#pragma once

#include "ecmh/sum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace msb::ecmh::testing {

using Bytes = std::vector<uint8_t>;

/// Every byte of its "randomness" is `fill`, so tests can predict the secret offsets.
inline constexpr uint8_t fill = 0x5a;

inline const msb_host predictable_host = {
    sizeof(msb_host),
    nullptr,
    [](void *, size_t size) { return std::aligned_alloc(64, (size + 63) / 64 * 64); },
    [](void *, void *memory, size_t) { std::free(memory); },
    [](void *, uint8_t *out, size_t size) { std::fill_n(out, size, fill); },
    [](void *, const char *) {},
    nullptr,
    0};

inline sdk::Host host() { return sdk::Host(&predictable_host); }

/// Includes both forms of avx2.
inline std::vector<const Backend *> runnable_backends() {
    std::vector<const Backend *> found;
    for (const Backend &backend : backends()) {
        if (!backend.unavailable.empty()) continue;
        found.push_back(&backend);
        if (backend.narrow != nullptr) found.push_back(backend.narrow);
    }
    return found;
}

/// Calls `test(engine)` for each back end. `curve` must outlive the process's tests.
template <class Test> void on_every_backend(const Curve &curve, Test test) {
    for (const Backend *backend : runnable_backends()) {
        SCOPED_TRACE(std::string(curve.name) + " on " + backend->name);
        test(Engine::shared(host(), curve, *backend, default_block_bits));
    }
}

inline Bytes digest_of(const Engine &engine, const Point &point) {
    Bytes digest(engine.field().bytes);
    engine.compress(point, digest.data(), nullptr);
    return digest;
}

inline Limbs random_limbs(std::mt19937_64 &random) {
    Limbs limbs;
    for (uint64_t &word : limbs.w) word = random();
    return limbs;
}

inline Point point_of(const Engine &engine, const Limbs &w, Masks *masks = nullptr) {
    uint64_t affine[2 * max_words];
    engine.points().encode(w.w, 1, affine, masks);
    Point point;
    engine.points().add_affine(point, affine, 1, Coordinates::projective);
    return point;
}

inline void slice_into(Accumulators &lanes, const Engine &engine, const std::vector<Limbs> &w) {
    for (size_t i = 0; i < w.size(); ++i) {
        for (int word = 0; word < engine.field().words; ++word) {
            lanes.input()[word * lanes.stride() + i] = w[i].w[word];
        }
    }
}

/// Adds hashed elements as one batch, in lanes if the engine has them.
inline void add_batch(Sum &sum, const Engine &engine, const std::vector<Limbs> &w,
                      Weights weights = {}) {
    if (engine.lanes() != nullptr) {
        slice_into(sum.accumulators(), engine, w);
        sum.add_sliced(w.size(), weights);
        return;
    }
    std::vector<uint64_t> packed;
    for (const Limbs &each : w) packed.insert(packed.end(), each.w, each.w + engine.field().words);
    sum.add(packed.data(), w.size(), weights);
}

} // namespace msb::ecmh::testing
