// What passes between Expander and the code for each instruction set. It is plain data, so that no
// inline function is shared between files built with different flags.
#pragma once

#include <msetbench/plugin.h>

namespace msb::expand {

struct Plan {
    size_t bytes;
    size_t words;
    bool keyed;
    /// The chaining value before the message: after the key's block, if there is a key.
    uint32_t start32[8];
    uint64_t start64[8];
    /// The keyed hash of the empty message. There the key's block is the last, so `start` is no
    /// use.
    uint8_t empty[64];
};

struct Backend {
    void (*one)(const Plan &plan, msb_bytes element, uint8_t *out);
    void (*one_serially)(const Plan &plan, msb_bytes element, uint8_t *out);
    void (*sliced)(const Plan &plan, const msb_bytes *items, size_t count, uint64_t *out,
                   size_t stride);
};

extern const Backend portable, sse41, avx2, avx512;

/// Fills in a plan. An empty key means none. `xof_bytes` is BLAKE2Xb's parameter, for its root.
void prepare(Plan &plan, size_t bytes, msb_bytes key, uint32_t xof_bytes = 0);

} // namespace msb::expand
