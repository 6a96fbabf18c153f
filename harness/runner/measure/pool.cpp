#include "measure/pool.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"

#include <unistd.h>

namespace msb {

Pool::Pool(Arena &arena, const Case &spec, size_t count, Layout layout, size_t group) {
    const size_t stride = std::max<size_t>(spec.longest, 1);
    const size_t slots =
        layout == Layout::overlapping ? std::clamp<size_t>(cached_bytes / stride, 1, count) : count;
    const size_t size = slots * stride + (slots < count ? count / slots : 0);
    const size_t memory = size_t(sysconf(_SC_PHYS_PAGES)) * size_t(sysconf(_SC_PAGESIZE));
    if (size + count * sizeof(msb_bytes) > memory / 2) {
        throw Refusal("its " + std::to_string(size >> 20) +
                      " MiB of elements need over half of this machine's memory");
    }
    const size_t number_bytes = std::min<size_t>(spec.shortest, 4);
    if (layout == Layout::numbered && count > size_t{1} << (8 * number_bytes)) {
        throw Refusal("there are not " + std::to_string(count) + " different elements of " +
                      std::to_string(spec.shortest) + " bytes");
    }

    bytes_ = Block<uint8_t>(arena, size);
    items_ = Block<msb_bytes>(arena, count);
    Random random(spec.seed);
    random.fill(bytes_.data(), size);
    for (size_t i = 0; i < count; ++i) {
        uint8_t *start = bytes_.data() + i % slots * stride + i / slots;
        msb_bytes &item = items_.data()[i];
        item = {start, random.between(spec.shortest, spec.longest)};
        if (layout == Layout::numbered) {
            std::memcpy(start, &i, number_bytes);
        } else if (i % group > 0 && random.chance(spec.duplicates)) {
            // A copy where there is room for one, so that repeats are no cheaper to read.
            const msb_bytes earlier = items_.data()[random.between(i - i % group, i - 1)];
            if (slots == count) std::memcpy(start, earlier.data, earlier.size);
            item = {slots == count ? start : earlier.data, earlier.size};
        }
    }
}

Pool::Pool(Arena &arena, const ByteList &contents) : items_(arena, contents.size()) {
    size_t size = 0;
    for (const Bytes &each : contents) size += each.size();
    bytes_ = Block<uint8_t>(arena, size);
    uint8_t *next = bytes_.data();
    for (size_t i = 0; i < contents.size(); ++i) {
        items_.data()[i] = {next, contents[i].size()};
        next = std::ranges::copy(contents[i], next).out;
    }
}

void Pool::repeat_to(Arena &arena, size_t count) {
    Block<msb_bytes> longer(arena, count);
    for (size_t i = 0; i < count; ++i) longer.data()[i] = items()[i % items().size()];
    items_ = std::move(longer);
}

} // namespace msb
