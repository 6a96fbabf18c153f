// Unkeyed BLAKE3 up to the root of a message: its chunks and their tree.
//
// A target has `Vec` and `load<Words>(parts, m)` as in common/expand/lanes.hpp, and
// `Reader::block<Bytes>(part, out)`, which copies a part and pads it with zeros.
#pragma once

#include "lthash/blake3.hpp"

namespace msb::lthash {
namespace {

struct ChainingValue {
    uint32_t at[8];
};

/// What the root compression takes. It gives the hash, and with other counters the longer output.
struct Root {
    alignas(32) uint32_t m[16];
    ChainingValue h;
    uint32_t size, flags;
};

template <class Target> class Blake3Tree {
    using Vec = typename Target::Vec;
    static constexpr size_t chunk_bytes = Blake3::chunk_bytes;

  public:
    static constexpr size_t width = expand::width_of<Vec>;

    /// The root of a message of at most one block.
    MSB_INLINE static void root_of_block(msb_bytes message, Root &root) {
        Target::Reader::template block<block_bytes>(message, root.m);
        std::memcpy(&root.h, Blake3::iv, sizeof root.h);
        root.size = message.size;
        root.flags = Blake3::chunk_start | Blake3::chunk_end | Blake3::root;
    }

    /// The roots of up to `width` messages, each longer than a block and at most one chunk.
    static void roots_of_chunks(const msb_bytes *messages, size_t count, Root *roots) {
        msb_bytes heads[width];
        for (size_t i = 0; i < count; ++i) {
            heads[i] = {messages[i].data, last_block_of(messages[i])};
        }
        ChainingValue values[width];
        absorb(heads, count, {.first = Blake3::chunk_start}, values);
        for (size_t i = 0; i < count; ++i) {
            root_of_block({heads[i].data + heads[i].size, messages[i].size - heads[i].size},
                          roots[i]);
            roots[i].h = values[i];
            roots[i].flags = Blake3::chunk_end | Blake3::root;
        }
    }

    static void root_of(msb_bytes message, Root &root) {
        if (message.size <= block_bytes) return root_of_block(message, root);
        if (message.size <= chunk_bytes) return roots_of_chunks(&message, 1, &root);
        ChainingValue children[2];
        reduce(message, 0, 2, children);
        root_of_block(bytes_of(children, 2), root);
        root.flags = Blake3::parent | Blake3::root;
    }

    static void hash(msb_bytes message, uint8_t *out) {
        Root root;
        root_of(message, root);
        const Row last = {0, 0, root.size, root.flags};
        Vec h[2], block[4];
        for (size_t row = 0; row < 2; ++row) h[row] = join<row_states>(root.h.at + 4 * row, 0);
        for (size_t row = 0; row < 4; ++row) block[row] = join<row_states>(root.m + 4 * row, 0);
        Rows<Vec>::chain(h, block, join<row_states>(&last, 0));
        const ChainingValue value = value_of(h, 0);
        std::memcpy(out, &value, sizeof value);
    }

  private:
    /// The chunks whose chaining values are held at once.
    static constexpr size_t slab_chunks = 256;
    static constexpr size_t row_states = width / 4;
    static constexpr auto each_lane = std::make_index_sequence<width>();
    using Row = Vector<uint32_t, 16>;

    /// How runs of blocks are compressed: the flags of their first and last blocks, and the counter
    /// of run i, which is counter + i * step.
    struct Mode {
        uint32_t first = 0, last = 0;
        uint64_t counter = 0, step = 0;
    };

    static msb_bytes bytes_of(const ChainingValue *values, size_t count) {
        return {reinterpret_cast<const uint8_t *>(values), count * sizeof *values};
    }

    static size_t last_block_of(msb_bytes run) {
        return (run.size - 1) / block_bytes * block_bytes;
    }

    /// The block at `at`, or any whole block, which is the quickest to load, if the run has ended.
    static msb_bytes block_of(msb_bytes run, size_t at) {
        return at < run.size ? msb_bytes{run.data + at, smaller(run.size - at, block_bytes)}
                             : msb_bytes{idle, block_bytes};
    }

    /// The chaining values of up to `width` runs, none empty and none over a chunk. The outputs may
    /// overlap the runs if those are single blocks.
    static void absorb(const msb_bytes *runs, size_t count, Mode mode, ChainingValue *out) {
        if (count <= row_states) {
            absorb_in_rows(runs, count, mode, out);
        } else {
            absorb_in_lanes(runs, count, mode, out);
        }
    }

    static void absorb_in_lanes(const msb_bytes *runs, size_t count, Mode mode,
                                ChainingValue *out) {
        Vec h[8], m[16], left{};
        Tweak<Vec> tweak{};
        for (size_t i = 0; i < 8; ++i) h[i] = Vec{} + Blake3::iv[i];
        size_t shortest = chunk_bytes, longest = 0;
        msb_bytes all[width];
        for (size_t lane = 0; lane < width; ++lane) {
            all[lane] = runs[lane < count ? lane : 0];
            const uint64_t counter = mode.counter + lane * mode.step;
            tweak.at[0][lane] = static_cast<uint32_t>(counter);
            tweak.at[1][lane] = counter >> 32;
            left[lane] = all[lane].size;
            shortest = smaller(shortest, all[lane].size);
            if (all[lane].size > longest) longest = all[lane].size;
        }
        for (size_t at = 0; at < longest; at += block_bytes, left -= uint32_t{block_bytes}) {
            if (at + block_bytes <= shortest) {
                load_whole_blocks(all, at, m);
            } else {
                msb_bytes parts[width];
                for (size_t lane = 0; lane < width; ++lane) parts[lane] = block_of(all[lane], at);
                Target::template load<16>(parts, m);
            }
            const auto ends = (Vec)(left <= uint32_t{block_bytes});
            tweak.at[2] = (left & ends) | (uint32_t{block_bytes} & ~ends);
            tweak.at[3] = (ends & mode.last) | (at == 0 ? mode.first : 0);
            chain(h, m, tweak);
            for (size_t lane = 0; at + block_bytes >= shortest && lane < count; ++lane) {
                if (at != last_block_of(runs[lane])) continue;
                for (size_t i = 0; i < 8; ++i) out[lane].at[i] = h[i][lane];
            }
        }
    }

    /// Flattened, so that the constant sizes remove the padding from the target's `load`.
    [[gnu::flatten]] static void load_whole_blocks(const msb_bytes *runs, size_t at, Vec *m) {
        msb_bytes parts[width];
#pragma GCC unroll 16
        for (size_t lane = 0; lane < width; ++lane)
            parts[lane] = {runs[lane].data + at, block_bytes};
        Target::template load<16>(parts, m);
    }

    static void absorb_in_rows(const msb_bytes *runs, size_t count, Mode mode, ChainingValue *out) {
        Vec h[2] = {Rows<Vec>::constants(0, each_lane), Rows<Vec>::constants(1, each_lane)};
        for (size_t at = 0, busy = count; busy != 0; at += block_bytes) {
            Row blocks[row_states][4], tweaks[row_states];
#pragma GCC unroll 4
            for (size_t i = 0; i < row_states; ++i) {
                const msb_bytes run = i < count ? runs[i] : msb_bytes{}, part = block_of(run, at);
                if (part.size == block_bytes) {
                    std::memcpy(blocks[i], part.data, block_bytes);
                } else {
                    Target::Reader::template block<block_bytes>(part, blocks[i]);
                }
                const uint64_t counter = mode.counter + i * mode.step;
                tweaks[i] =
                    Row{static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32),
                        static_cast<uint32_t>(part.size),
                        (at == 0 ? mode.first : 0) | (at + part.size == run.size ? mode.last : 0)};
            }
            Vec block[4];
#pragma GCC unroll 4
            for (size_t row = 0; row < 4; ++row) block[row] = join<row_states>(&blocks[0][row], 4);
            Rows<Vec>::chain(h, block, join<row_states>(tweaks, 1));
            for (size_t i = 0; i < count; ++i) {
                if (at != last_block_of(runs[i])) continue;
                out[i] = value_of(h, i);
                --busy;
            }
        }
    }

    /// Puts `Count` rows side by side. Through memory, that would stall the load.
    template <size_t Count> MSB_INLINE static auto join(const void *rows, size_t stride) {
        if constexpr (Count == 1) {
            Row row;
            std::memcpy(&row, rows, sizeof row);
            return row;
        } else {
            const auto *second =
                static_cast<const uint8_t *>(rows) + Count / 2 * stride * sizeof(Row);
            return concatenate(join<Count / 2>(rows, stride), join<Count / 2>(second, stride),
                               std::make_index_sequence<4 * Count>());
        }
    }
    template <class Half, size_t... I>
    MSB_INLINE static auto concatenate(Half low, Half high, std::index_sequence<I...>) {
        return __builtin_shufflevector(low, high, I...);
    }

    static ChainingValue value_of(const Vec *h, size_t state) {
        ChainingValue value;
        for (size_t row = 0; row < 2; ++row) {
            std::memcpy(value.at + 4 * row,
                        reinterpret_cast<const uint8_t *>(h + row) + state * sizeof(Row),
                        sizeof(Row));
        }
        return value;
    }

    /// Cuts `bytes` into runs of `run_bytes`, and gives each its chaining value. Returns how many.
    static size_t absorb_all(msb_bytes bytes, size_t run_bytes, Mode mode, ChainingValue *out) {
        size_t done = 0;
        while (done * run_bytes < bytes.size) {
            msb_bytes runs[width];
            size_t count = 0;
            for (size_t at = done * run_bytes; count < width && at < bytes.size; at += run_bytes) {
                runs[count++] = {bytes.data + at, smaller(bytes.size - at, run_bytes)};
            }
            absorb(runs, count, mode, out + done);
            done += count;
            mode.counter += count * mode.step;
        }
        return done;
    }

    /// The subtree that starts at chunk `first`, as its own chaining value (`keep` is 1) or as
    /// those of its children (2). Pairing a level from the left, and carrying an odd one up, gives
    /// the specification's tree, in which every left subtree is complete.
    static void reduce(msb_bytes bytes, uint64_t first, size_t keep, ChainingValue *out) {
        ChainingValue level[slab_chunks];
        size_t count = 2;
        if (bytes.size <= slab_chunks * chunk_bytes) {
            count = absorb_all(bytes, chunk_bytes,
                               {Blake3::chunk_start, Blake3::chunk_end, first, 1}, level);
        } else {
            size_t left = slab_chunks * chunk_bytes;
            while (left < bytes.size - left) left *= 2;
            reduce({bytes.data, left}, first, 1, level);
            reduce({bytes.data + left, bytes.size - left}, first + left / chunk_bytes, 1,
                   level + 1);
        }
        for (; count > keep; count -= count / 2) {
            absorb_all(bytes_of(level, count / 2 * 2), block_bytes, {.first = Blake3::parent},
                       level);
            if (count % 2 != 0) level[count / 2] = level[count - 1];
        }
        std::memcpy(out, level, keep * sizeof *out);
    }

    static constexpr uint8_t idle[block_bytes] = {};
};

} // namespace
} // namespace msb::lthash
