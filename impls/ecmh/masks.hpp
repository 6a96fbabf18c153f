// Randomness for blinding, and the one way in which a secret may become public.
#pragma once

#include <cstddef>
#include <cstdint>

namespace msb::ecmh {

/// The key stream of ChaCha8, four blocks at a time with their words interleaved.
class Masks {
  public:
    static constexpr size_t seed_bytes = 32;

    explicit Masks(const uint8_t *seed);
    void fill(uint64_t *out, size_t words);

  private:
    static constexpr size_t buffer_words = 32;
    void refill();

    uint32_t key_[8]{};
    uint64_t counter_ = 0;
    uint64_t buffer_[buffer_words]{};
    size_t used_ = buffer_words;
};

/// Null, except in the test that tracks secrets with valgrind, which so sees the released code.
extern void (*declassify_hook)(void *memory, size_t bytes);

/// Marks a value computed from secrets as safe to branch on or index by. Each caller says why.
template <class T> [[gnu::always_inline]] static inline T declassified(T value) {
    if (declassify_hook == nullptr) [[likely]]
        return value;
    T copy = value;
    declassify_hook(&copy, sizeof copy);
    return copy;
}

} // namespace msb::ecmh
