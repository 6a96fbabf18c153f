#pragma once

#include "core/bytes.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace msb {

/// Test data that is the same in every process and with every standard library: the engine is
/// fixed by the C++ standard, which the library's distributions and std::shuffle are not.
class Random {
  public:
    explicit Random(uint64_t seed) : engine_(seed) {}

    /// From `low` to `high` inclusive. The bias is below 2^-32 for the ranges in use.
    size_t between(size_t low, size_t high) { return low + engine_() % (high - low + 1); }
    bool chance(double probability) { return 0x1p-64 * double(engine_()) < probability; }

    void fill(uint8_t *out, size_t size) {
        for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
            const uint64_t word = engine_();
            std::memcpy(out + at, &word, std::min(sizeof word, size - at));
        }
    }
    Bytes bytes(size_t size) {
        Bytes out(size);
        fill(out.data(), size);
        return out;
    }
    template <class T> std::vector<T> shuffled(std::vector<T> list) {
        for (size_t i = list.size(); i > 1; --i) std::swap(list[i - 1], list[between(0, i - 1)]);
        return list;
    }

  private:
    std::mt19937_64 engine_;
};

} // namespace msb
