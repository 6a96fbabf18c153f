// BLAKE2 with one message in each lane of a vector.
//
// A target, for one hash on one instruction set, has:
//   Hash, Vec      The hash, and a vector of its words.
//   Engine         The engine for single messages (single.hpp).
//   ways           How many vectors of short messages to interleave: 1 or 2.
//   load<Words>(parts, m)   Word w of parts[i] goes to lane i of m[w]. No part is longer than
//                           `Words` words, and shorter ones are padded with zeros.
#pragma once

#include "common/expand/single.hpp"

namespace msb::expand {
namespace {

template <class V> constexpr size_t width_of = sizeof(V) / sizeof(V{}[0]);

/// The even or odd lanes of a, then those of b, separately in each group of `Group` lanes.
template <size_t Group, size_t Odd, class V, size_t... I>
MSB_INLINE V unzip(V a, V b, std::index_sequence<I...>) {
    return __builtin_shufflevector(
        a, b,
        (I / Group * Group + (2 * I + Odd) % Group + 2 * (I % Group) / Group * sizeof...(I))...);
}

/// Reads group g of rows[0], rows[1], ... as a run of records of `Count` words, and leaves word w
/// of those records in group g of rows[w]. Each pass moves one bit of the word's index to the top.
template <size_t Count, size_t Group, class V> MSB_INLINE void transpose(V *rows) {
    constexpr auto lanes = std::make_index_sequence<width_of<V>>();
#pragma GCC unroll 4
    for (size_t pass = 1; pass < Count; pass *= 2) {
        V next[Count];
#pragma GCC unroll 8
        for (size_t i = 0; i < Count / 2; ++i) {
            next[i] = unzip<Group, 0>(rows[2 * i], rows[2 * i + 1], lanes);
            next[Count / 2 + i] = unzip<Group, 1>(rows[2 * i], rows[2 * i + 1], lanes);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < Count; ++i) rows[i] = next[i];
    }
}

/// Alternates the lanes of a and b, from lane `From` on.
template <size_t From, class V, size_t... I> MSB_INLINE V zip(V a, V b, std::index_sequence<I...>) {
    return __builtin_shufflevector(a, b, (From + I / 2 + I % 2 * sizeof...(I))...);
}

template <class Target> class LaneHasher {
    using Hash = typename Target::Hash;
    using Word = typename Hash::Word;
    using Vec = typename Target::Vec;
    using Engine = typename Target::Engine;
    static constexpr size_t width = width_of<Vec>, block = Hash::block_bytes;
    static constexpr size_t digest_words = Hash::digest_bytes / 8;
    static constexpr auto each_lane = std::make_index_sequence<width>();
    /// Up to this many messages are hashed faster one by one than in a vector.
    static constexpr size_t few = width >= 8 ? 2 : 1;

  public:
    LaneHasher(const Plan &plan, const msb_bytes *items, size_t count, uint64_t *out, size_t stride)
        : plan_(plan), items_(items), count_(count), out_(out), stride_(stride),
          words_(smaller(plan.words, digest_words)) {}

    /// The output is one digest, or a part of it.
    void digests() const {
        constexpr size_t step = Target::ways * width;
        bool any_long = false;
        size_t i = 0;
        for (; i + step <= count_; i += step) any_long |= first_blocks<Target::ways>(i, step);
        for (; i + few < count_; i += width) {
            any_long |= first_blocks<1>(i, smaller(width, count_ - i));
        }
        for (; i < count_; ++i) {
            if (items_[i].size > block) {
                any_long = true;
                continue;
            }
            Word h[8];
            hash_one<Engine>(plan_, items_[i], h, sizeof h);
            store_one(i, h);
        }
        if (any_long) long_messages(block + 1);
        for (i = 0; plan_.keyed && i < count_; ++i) {
            if (items_[i].size == 0) store_one(i, plan_.empty);
        }
    }

    /// The output is several BLAKE2b digests in counter mode.
    void counter_mode() const {
        // The digests of long elements wait in the output's first rows, and are replaced below.
        long_messages(prehashed_from);
        for (size_t i = 0; i < count_; i += width) counter_group(i, smaller(width, count_ - i));
    }

    /// Counter mode for one element, with a value of the counter in each lane.
    static void counter_mode_one(const Plan &plan, msb_bytes element, uint8_t *out) {
        CounterBlock<Engine> message(plan, element);
        Lanes<Vec> lanes;
        for (size_t w = 0; w < 16; ++w) {
            Word word;
            std::memcpy(&word, message.bytes + 8 * w, 8);
            lanes.m[w] = Vec{} + word;
        }
        lanes.m[0] += lane_numbers(each_lane) << 8;
        size_t done = 0;
        for (; done + Hash::digest_bytes < plan.bytes; done += sizeof lanes.h) {
            begin_only_block(plan, lanes, Vec{} + message.size);
            compress_counter_block(lanes, message.size);
            lanes.m[0] += width << 8;
            // Word-major to lane-major, which is the same transposition with the roles swapped.
            transpose_back(lanes.h);
            if (plan.bytes - done >= sizeof lanes.h) {
                std::memcpy(out + done, lanes.h, sizeof lanes.h);
            } else {
                std::memcpy(out + done, lanes.h, plan.bytes - done);
            }
        }
        message.expand_serially(plan, out, done);
    }

  private:
    template <size_t... I> static Vec lane_numbers(std::index_sequence<I...>) { return Vec{I...}; }

    template <size_t... I>
    MSB_INLINE static Vec sizes(const msb_bytes *parts, std::index_sequence<I...>) {
        // Seen as words, the parts are records whose word `at` is the size, or its low half.
        constexpr size_t record = sizeof(msb_bytes) / sizeof(Word), at = record / 2;
        Vec rows[record];
        std::memcpy(rows, parts, sizeof rows);
        transpose<record, width>(rows);
        return rows[at];
    }

    static void transpose_back(Vec *h) {
#pragma GCC unroll 3
        for (size_t pass = 0; pass < 3; ++pass) {
            Vec next[8];
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; ++i) {
                next[2 * i] = zip<0>(h[i], h[4 + i], each_lane);
                next[2 * i + 1] = zip<width / 2>(h[i], h[4 + i], each_lane);
            }
            std::memcpy(h, next, sizeof next);
        }
    }

    MSB_INLINE static void begin_only_block(const Plan &plan, Lanes<Vec> &lanes, Vec size) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; ++i) lanes.h[i] = Vec{} + Hash::start(plan)[i];
        lanes.count_low = size + static_cast<Word>(preamble<Hash>(plan));
        lanes.count_high = Vec{};
        lanes.last = ~Vec{};
    }

    /// The short form covers elements of up to 38 bytes, and so digests and keys of 32.
    static void compress_counter_block(Lanes<Vec> &lanes, size_t longest) {
        if (longest <= 5 * sizeof(Word)) {
            compress<Hash, 1, 5>(&lanes);
        } else {
            compress<Hash, 1, 16>(&lanes);
        }
    }

    /// Writes the first `words` words of `h` for `count` lanes.
    MSB_INLINE void store(const Vec *h, uint64_t *out, size_t words, size_t count) const {
#pragma GCC unroll 8
        for (size_t w = 0; w < digest_words; ++w) {
            if (w == words) break;
            Vec row[8 / sizeof(Word)];
            if constexpr (sizeof(Word) == 4) {
                row[0] = zip<0>(h[2 * w], h[2 * w + 1], each_lane);
                row[1] = zip<width / 2>(h[2 * w], h[2 * w + 1], each_lane);
            } else {
                row[0] = h[w];
            }
            if (count == width) {
                std::memcpy(out + w * stride_, row, sizeof row);
            } else {
                std::memcpy(out + w * stride_, row, 8 * count);
            }
        }
    }

    void store_one(size_t item, const void *digest) const {
        for (size_t w = 0; w < words_; ++w) {
            std::memcpy(out_ + w * stride_ + item, static_cast<const uint8_t *>(digest) + 8 * w, 8);
        }
    }

    /// The OR of each size less one: sizes 1 to 32 give at most 31, and so on. An empty part gives
    /// 0.
    /// It reads whole records, because a compiler would gather the sizes alone, which is slow.
    MSB_INLINE static size_t reach_of(const msb_bytes *parts, size_t count) {
        using Records = Vector<uint64_t, sizeof(Vec)>;
        constexpr size_t step = sizeof(Records) / sizeof(msb_bytes);
        Records seen{};
        size_t i = 0;
        for (; i + step <= count; i += step) {
            Records records;
            std::memcpy(&records, parts + i, sizeof records);
            seen |= records + (Records)(records != 0);
        }
        size_t reach = 0;
        for (size_t record = 0; record < step; ++record) reach |= seen[2 * record + 1];
        for (size_t rest = 0; rest < count % step; ++rest) {
            reach |= parts[i + rest].size - (parts[i + rest].size != 0);
        }
        return reach;
    }

    /// Hashes those of `count` items that fit one block, and says whether any does not. What it
    /// writes for those, and for a keyed empty item, is wrong.
    template <size_t Ways> [[nodiscard]] bool first_blocks(size_t first, size_t count) const {
        const msb_bytes *parts = items_ + first;
        const size_t reach = reach_of(parts, count);
        const bool any_long = reach >= block;

        msb_bytes padded[Ways * width];
        if (any_long || count < Ways * width) {
            bool any_short = false;
            for (size_t i = 0; i < Ways * width; ++i) {
                const bool fits = i < count && parts[i].size <= block;
                padded[i] = fits ? parts[i] : idle();
                any_short |= fits;
            }
            if (!any_short) return true;
            parts = padded;
        }

        Lanes<Vec> lanes[Ways];
        if (reach < 32) {
            only_blocks<Ways, 32 / sizeof(Word)>(parts, lanes);
        } else {
            only_blocks<Ways, 16>(parts, lanes);
        }
        for (size_t way = 0; way < Ways; ++way) {
            store(lanes[way].h, out_ + first + way * width, words_, Ways == 1 ? count : width);
        }
        return any_long;
    }

    template <size_t Ways, size_t Words>
    MSB_INLINE void only_blocks(const msb_bytes *parts, Lanes<Vec> *lanes) const {
        for (size_t way = 0; way < Ways; ++way) {
            Target::template load<Words>(parts + way * width, lanes[way].m);
            begin_only_block(plan_, lanes[way], sizes(parts + way * width, each_lane));
        }
        // BLAKE2b shares the short form of counter mode.
        constexpr size_t read = Words == 4 ? 5 : Words;
        if constexpr (read != Words) lanes[0].m[Words] = Vec{};
        static_assert(read == Words || Ways == 1);
        compress<Hash, Ways, read>(lanes);
    }

    /// An empty part. Its address is mapped, since a masked load from nowhere is slow.
    [[nodiscard]] msb_bytes idle() const { return {plan_.empty, 0}; }

    /// Hashes the items of at least `shortest` bytes. A lane takes the next one as soon as it is
    /// free, so uneven lengths waste little.
    void long_messages(size_t shortest) const {
        struct Job {
            size_t item;
            msb_bytes rest; ///< Empty in a free lane
            uint64_t count;
        } jobs[width] = {};
        Lanes<Vec> lanes;
        for (Vec &word : lanes.h) word = Vec{};
        size_t next = 0, busy = 0;
        for (;;) {
            for (size_t lane = 0; lane < width; ++lane) {
                if (jobs[lane].rest.size != 0) continue;
                while (next < count_ && items_[next].size < shortest) ++next;
                if (next == count_) break;
                jobs[lane] = {next, items_[next], preamble<Hash>(plan_)};
                for (size_t i = 0; i < 8; ++i) lanes.h[i][lane] = Hash::start(plan_)[i];
                ++next, ++busy;
            }
            if (busy <= few) break;

            msb_bytes parts[width];
            for (size_t lane = 0; lane < width; ++lane) {
                Job &job = jobs[lane];
                const size_t size = smaller(job.rest.size, block);
                parts[lane] = size == 0 ? idle() : msb_bytes{job.rest.data, size};
                job = {job.item, {job.rest.data + size, job.rest.size - size}, job.count + size};
                lanes.count_low[lane] = static_cast<Word>(job.count);
                lanes.count_high[lane] = high_part<Word>(job.count);
                lanes.last[lane] = job.rest.size == 0 ? ~Word{0} : 0;
            }
            Target::template load<16>(parts, lanes.m);
            compress<Hash, 1, 16>(&lanes);
            for (size_t lane = 0; lane < width; ++lane) {
                if (parts[lane].size == 0 || jobs[lane].rest.size != 0) continue;
                Word h[8];
                for (size_t i = 0; i < 8; ++i) h[i] = lanes.h[i][lane];
                store_one(jobs[lane].item, h);
                --busy;
            }
        }
        for (size_t lane = 0; busy != 0 && lane < width; ++lane) {
            if (jobs[lane].rest.size == 0) continue;
            Word h[8];
            for (size_t i = 0; i < 8; ++i) h[i] = lanes.h[i][lane];
            finish<Engine>(h, jobs[lane].rest, jobs[lane].count);
            store_one(jobs[lane].item, h);
        }
    }

    void counter_group(size_t first, size_t count) const {
        uint64_t prehashes[width][digest_words];
        msb_bytes parts[width];
        Vec tags{};
        size_t longest = 0;
        for (size_t lane = 0; lane < width; ++lane) {
            parts[lane] = lane < count ? items_[first + lane] : idle();
            if (parts[lane].size >= prehashed_from) {
                for (size_t w = 0; w < digest_words; ++w) {
                    prehashes[lane][w] = out_[w * stride_ + first + lane];
                }
                parts[lane] = {reinterpret_cast<uint8_t *>(prehashes[lane]), Hash::digest_bytes};
                tags[lane] = 1;
            }
            if (parts[lane].size > longest) longest = parts[lane].size;
        }

        Lanes<Vec> lanes;
        size_t used = 16;
        if (longest <= 32) {
            Target::template load<4>(parts, lanes.m);
            lanes.m[4] = Vec{};
            used = 5;
        } else {
            Target::template load<16>(parts, lanes.m);
        }
        // Make room for the tag and the counter. No element here is over 126 bytes: nothing is
        // lost.
        for (size_t w = used - 1; w > 0; --w) lanes.m[w] = lanes.m[w] << 16 | lanes.m[w - 1] >> 48;
        lanes.m[0] = lanes.m[0] << 16 | tags;

        const Vec size = sizes(parts, each_lane) + 2;
        for (size_t w = 0; w < plan_.words; w += digest_words) {
            begin_only_block(plan_, lanes, size);
            compress_counter_block(lanes, longest + 2);
            store(lanes.h, out_ + w * stride_ + first, plan_.words - w, count);
            lanes.m[0] += 1 << 8;
        }
    }

    const Plan &plan_;
    const msb_bytes *items_;
    size_t count_;
    uint64_t *out_;
    size_t stride_;
    size_t words_; ///< How many words of a first digest are kept
};

/// The back end made of a BLAKE2s target and a BLAKE2b target.
template <class Small, class Big> struct LaneBackend {
    static constexpr auto one_serially =
        expand_one_serially<typename Small::Engine, typename Big::Engine>;

    static void one(const Plan &plan, msb_bytes element, uint8_t *out) {
        if (plan.bytes <= Blake2b::digest_bytes) {
            one_serially(plan, element, out);
        } else {
            LaneHasher<Big>::counter_mode_one(plan, element, out);
        }
    }

    static void sliced(const Plan &plan, const msb_bytes *items, size_t count, uint64_t *out,
                       size_t stride) {
        if (plan.bytes <= Blake2s::digest_bytes) {
            LaneHasher<Small>(plan, items, count, out, stride).digests();
        } else if (plan.bytes <= Blake2b::digest_bytes) {
            LaneHasher<Big>(plan, items, count, out, stride).digests();
        } else {
            LaneHasher<Big>(plan, items, count, out, stride).counter_mode();
        }
        if (plan.bytes % 8 == 0) return;
        const uint64_t kept = (uint64_t{1} << plan.bytes % 8 * 8) - 1;
        const size_t last_row = (plan.words - 1) * stride;
        for (size_t i = 0; i < count; ++i) out[last_row + i] &= kept;
    }
};

} // namespace
} // namespace msb::expand
