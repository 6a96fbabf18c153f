// Unkeyed BLAKE3 (O'Connor, Aumasson, Neves and Wilcox-O'Hearn), up to the root of a message.
//
// A target has `Vec` and `load<Words>(parts, m)` as in common/expand/lanes.hpp, and:
//   Reader::block<Bytes>(part, out)   Copies a part and pads it with zeros.
//   Single                            ScalarSingle or RowSingle, for one message at a time.
#pragma once

#include "lthash/output.hpp"

namespace msb::lthash {
namespace {

struct Blake3 : expand::Blake2s {
    static constexpr size_t rounds = 7, chunk_bytes = 1024;
    enum Flag : uint32_t { chunk_start = 1, chunk_end = 2, parent = 4, root = 8 };

    /// Each round permutes the message words of the round before.
    struct Schedule {
        uint8_t at[rounds][16];
    };
    static constexpr Schedule permuted = [] {
        constexpr uint8_t next[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
        Schedule made{};
        for (size_t round = 0; round < rounds; ++round) {
            for (uint8_t i = 0; i < 16; ++i) {
                made.at[round][i] = round == 0 ? i : made.at[round - 1][next[i]];
            }
        }
        return made;
    }();
    static constexpr const auto &schedule = permuted.at;
};

/// The last row of the state: the counter's two halves, the block's length and the flags.
template <class V> struct Tweak {
    V at[4];
};

/// Takes the chaining value in each lane through a block.
template <class V> [[gnu::noinline]] void chain(V *h, const V *m, const Tweak<V> &tweak) {
    using Mixer = Rounds<Blake3, 16, V>;
    V v[1][16];
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; ++i) {
        v[0][i] = i < 8 ? h[i] : i < 12 ? V{} + Blake3::iv[i % 8] : tweak.at[i % 4];
    }
    Mixer::template first_column<0>(v[0], m);
    Mixer::template first_column<1>(v[0], m);
    Mixer::template first_column<2>(v[0], m);
    Mixer::template first_column<3>(v[0], m);
    Mixer::rest(v, m);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i) h[i] = v[0][i] ^ v[0][8 + i];
}

struct ScalarSingle {
    static void absorb(uint32_t *h, const uint32_t *m, Tweak<uint32_t> tweak) {
        chain(h, m, tweak);
    }
};

struct RowSingle {
    [[gnu::noinline]] static void absorb(uint32_t *h, const uint32_t *m, Tweak<uint32_t> tweak) {
        using Engine = expand::RowEngine<Blake3, void>;
        Engine::Row a, b, c, d = {tweak.at[0], tweak.at[1], tweak.at[2], tweak.at[3]};
        std::memcpy(&a, h, sizeof a);
        std::memcpy(&b, h + 4, sizeof b);
        std::memcpy(&c, Blake3::iv, sizeof c);
        Engine::steps(a, b, c, d, m, std::make_index_sequence<4 * Blake3::rounds>());
        a ^= c;
        b ^= d;
        std::memcpy(h, &a, sizeof a);
        std::memcpy(h + 4, &b, sizeof b);
    }
};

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
            heads[i] = {messages[i].data, (messages[i].size - 1) / block_bytes * block_bytes};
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
        Target::Single::absorb(root.h.at, root.m, {{0, 0, root.size, root.flags}});
        std::memcpy(out, &root.h, sizeof root.h);
    }

  private:
    /// The chunks whose chaining values are held at once.
    static constexpr size_t slab_chunks = 256;

    /// How runs of blocks are compressed: the flags of their first and last blocks, and the counter
    /// of run i, which is counter + i * step.
    struct Mode {
        uint32_t first = 0, last = 0;
        uint64_t counter = 0, step = 0;
    };

    static msb_bytes bytes_of(const ChainingValue *values, size_t count) {
        return {reinterpret_cast<const uint8_t *>(values), count * sizeof *values};
    }

    /// The chaining values of up to `width` runs, none empty and none over a chunk. An output may
    /// overlap the runs if they are single blocks.
    static void absorb(const msb_bytes *runs, size_t count, Mode mode, ChainingValue *out) {
        if (count == 1) return absorb_one(runs[0], mode, out[0]);
        Vec h[8], m[16], left{};
        Tweak<Vec> tweak{};
        for (size_t i = 0; i < 8; ++i) h[i] = Vec{} + Blake3::iv[i];
        size_t shortest = chunk_bytes, longest = 0;
        for (size_t lane = 0; lane < count; ++lane) {
            const uint64_t counter = mode.counter + lane * mode.step;
            tweak.at[0][lane] = static_cast<uint32_t>(counter);
            tweak.at[1][lane] = counter >> 32;
            left[lane] = runs[lane].size;
            shortest = smaller(shortest, runs[lane].size);
            if (runs[lane].size > longest) longest = runs[lane].size;
        }
        for (size_t at = 0; at < longest; at += block_bytes, left -= uint32_t{block_bytes}) {
            msb_bytes parts[width];
            for (size_t lane = 0; lane < width; ++lane) {
                // An idle lane reads any whole block, which is the quickest part to load.
                parts[lane] = lane < count && at < runs[lane].size
                                  ? msb_bytes{runs[lane].data + at,
                                              smaller(runs[lane].size - at, block_bytes)}
                                  : msb_bytes{idle, block_bytes};
            }
            Target::template load<16>(parts, m);
            const auto ends = (Vec)(left <= uint32_t{block_bytes});
            tweak.at[2] = (left & ends) | (uint32_t{block_bytes} & ~ends);
            tweak.at[3] = (ends & mode.last) | (at == 0 ? mode.first : 0);
            chain(h, m, tweak);
            for (size_t lane = 0; at + block_bytes >= shortest && lane < count; ++lane) {
                if ((runs[lane].size - 1) / block_bytes * block_bytes != at) continue;
                for (size_t i = 0; i < 8; ++i) out[lane].at[i] = h[i][lane];
            }
        }
    }

    static void absorb_one(msb_bytes run, Mode mode, ChainingValue &out) {
        ChainingValue h;
        std::memcpy(&h, Blake3::iv, sizeof h);
        for (size_t at = 0; at < run.size; at += block_bytes) {
            const auto size = static_cast<uint32_t>(smaller(run.size - at, block_bytes));
            alignas(32) uint32_t m[16];
            Target::Reader::template block<block_bytes>({run.data + at, size}, m);
            const uint32_t flags =
                (at == 0 ? mode.first : 0) | (at + size == run.size ? mode.last : 0);
            Target::Single::absorb(h.at, m,
                                   {{static_cast<uint32_t>(mode.counter),
                                     static_cast<uint32_t>(mode.counter >> 32), size, flags}});
        }
        out = h;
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

/// Solana's terms: the long output of BLAKE3.
template <class Target, size_t Ways> struct Blake3Xof {
    using Hash = Blake3;
    using Vec = typename Target::Vec;
    using Tree = Blake3Tree<Target>;
    static constexpr size_t numbered = 12;

    MSB_INLINE static Vec word(const Vec *v, const Vec *h, Vec, size_t i) {
        return v[i] ^ (i < 8 ? v[8 + i] : h[i % 8]);
    }

    static void add(Sum &sum, const Terms &terms) {
        // The order is free, so elements of several blocks wait until they fill the lanes.
        msb_bytes waiting[Tree::width];
        Factor factors[Tree::width];
        Root roots[Tree::width];
        size_t count = 0;
        for (size_t i = 0; i < terms.count; ++i) {
            const msb_bytes element = terms.elements[i];
            if (element.size <= block_bytes) {
                Tree::root_of_block(element, roots[0]);
                add_output(sum, roots[0], factor_of(terms, i));
            } else if (element.size > Blake3::chunk_bytes) {
                Tree::root_of(element, roots[0]);
                add_output(sum, roots[0], factor_of(terms, i));
            } else {
                waiting[count] = element;
                factors[count++] = factor_of(terms, i);
            }
            if (count == Tree::width || (count != 0 && i + 1 == terms.count)) {
                Tree::roots_of_chunks(waiting, count, roots);
                for (size_t j = 0; j < count; ++j) add_output(sum, roots[j], factors[j]);
                count = 0;
            }
        }
    }

  private:
    [[gnu::noinline]] static void add_output(Sum &sum, const Root &root, Factor factor) {
        constexpr Format format = {Counter::bits16, solana_bytes};
        uint32_t state[16] = {};
        std::memcpy(state, &root.h, sizeof root.h);
        std::memcpy(state + 8, Blake3::iv, 4 * sizeof *state);
        state[14] = root.size;
        state[15] = root.flags;
        if (root.size <= block_bytes / 2) {
            Output<Blake3Xof, 8, Ways, Vec>(state, root.m).add_to(format, sum, factor);
        } else {
            Output<Blake3Xof, 16, Ways, Vec>(state, root.m).add_to(format, sum, factor);
        }
    }
};

} // namespace
} // namespace msb::lthash
