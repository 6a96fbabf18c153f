// Inputs for timing, on the same pages as the plugin's tables.
#pragma once

#include "measure/workload.hpp"

namespace msb {

/// An array in the host's arena.
template <class T> class Block {
  public:
    Block() = default;
    Block(Arena &arena, size_t count)
        : memory_(static_cast<T *>(arena.allocate(count * sizeof(T))), {&arena, count}) {}

    [[nodiscard]] T *data() const { return memory_.get(); }
    [[nodiscard]] std::span<T> span() const { return {data(), memory_.get_deleter().count}; }

  private:
    struct Release {
        Arena *arena;
        size_t count;
        void operator()(T *memory) const { arena->release(memory, count * sizeof(T)); }
    };
    std::unique_ptr<T, Release> memory_{nullptr, Release{nullptr, 0}};
};

class Pool {
  public:
    /// Long elements get this much room unless a case asks for a set, so that they stay in cache as
    /// short ones do.
    static constexpr size_t cached_bytes = size_t{256} << 10;

    enum class Layout {
        apart,       ///< Each element has bytes of its own
        overlapping, ///< Elements beyond `cached_bytes` are shifted views of the same bytes
        numbered     ///< Apart, and told apart by their first bytes, however short they are
    };

    Pool() = default;
    /// Seeded elements with the case's lengths and duplicates. Throws Refusal if none can exist.
    /// A repeat is of an element in its own run of `group` elements.
    Pool(Arena &arena, const Case &spec, size_t count, Layout layout, size_t group = SIZE_MAX);
    Pool(Arena &arena, const ByteList &contents);

    /// Starts over with the same elements, until there are `count`.
    void repeat_to(Arena &arena, size_t count);

    [[nodiscard]] std::span<const msb_bytes> items() const { return items_.span(); }

  private:
    Block<uint8_t> bytes_;
    Block<msb_bytes> items_;
};

} // namespace msb
