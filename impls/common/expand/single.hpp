// BLAKE2 on one message at a time.
//
// An engine has the type `Hash`, and `absorb(h, block, count, last)`, which compresses a block of
// at most Hash::block_bytes into the chaining value `h`. `count` includes that block.
#pragma once

#include "common/expand/blake2.hpp"

namespace msb::expand {
namespace {

/// From this length on, an element does not fit in a block beside the tag and the counter.
constexpr size_t prehashed_from = 127;

template <class H> struct ScalarEngine {
    using Hash = H;
    using Word = typename Hash::Word;

    static void absorb(Word *h, msb_bytes block, uint64_t count, bool last) {
        Lanes<Word> lane;
        std::memcpy(lane.h, h, sizeof lane.h);
        if (block.size == sizeof lane.m) {
            std::memcpy(lane.m, block.data, sizeof lane.m);
        } else {
            // Two halves, because GCC clears a whole block with a slow string instruction.
            std::memset(lane.m, 0, sizeof lane.m / 2);
            std::memset(lane.m + 8, 0, sizeof lane.m / 2);
            if (block.size != 0) std::memcpy(lane.m, block.data, block.size);
        }
        lane.count_low = static_cast<Word>(count);
        lane.count_high = high_part<Word>(count);
        lane.last = last ? ~Word{0} : 0;
        if (block.size <= sizeof lane.m / 2) {
            compress<Hash, 1, 8>(&lane);
        } else {
            compress<Hash, 1, 16>(&lane);
        }
        std::memcpy(h, lane.h, sizeof lane.h);
    }
};

/// Holds each row of the 4 x 4 state in a vector. `Reader::block<Bytes>(part, out)` pads with
/// zeros.
template <class H, class Reader> struct RowEngine {
    using Hash = H;
    using Word = typename Hash::Word;
    using Row = Vector<Word, 4 * sizeof(Word)>;

    template <size_t By> MSB_INLINE static Row turn(Row x) {
        return __builtin_shufflevector(x, x, By, (By + 1) % 4, (By + 2) % 4, (By + 3) % 4);
    }

    /// Row b is the last to be ready, so it stays put and the other three turn to meet it: on the
    /// diagonals, lane i runs G number i - 1. That takes the shuffles off the critical path.
    template <size_t Step>
    MSB_ROUND static void step(Row &a, Row &b, Row &c, Row &d, const Word *m) {
        constexpr size_t slant = Step / 2 % 2, half = Step % 2;
        constexpr const uint8_t *s = Hash::schedule[Step / 4 % 10] + 8 * slant + half;
        a += slant ? Row{m[s[6]], m[s[0]], m[s[2]], m[s[4]]}
                   : Row{m[s[0]], m[s[2]], m[s[4]], m[s[6]]};
        // For the same reason the compiler must not add b first.
#ifdef __x86_64__
        __asm__("" : "+v"(a));
#endif
        mix<Hash, half>(a, b, c, d);
        if constexpr (half == 1) {
            a = turn<slant ? 1 : 3>(a);
            c = turn<slant ? 3 : 1>(c);
            d = turn<2>(d);
        }
    }

    template <size_t... Step>
    MSB_ROUND static void steps(Row &a, Row &b, Row &c, Row &d, const Word *m,
                                std::index_sequence<Step...>) {
        (step<Step>(a, b, c, d, m), ...);
    }

    [[gnu::noinline]] static void absorb(Word *h, msb_bytes block, uint64_t count, bool last) {
        alignas(32) Word m[16];
        Reader::template block<sizeof m>(block, m);
        Row low, high;
        std::memcpy(&low, h, sizeof low);
        std::memcpy(&high, h + 4, sizeof high);
        constexpr const Word *iv = Hash::iv;
        Row a = low, b = high, c = {iv[0], iv[1], iv[2], iv[3]}, d = {iv[4], iv[5], iv[6], iv[7]};
        d ^= Row{static_cast<Word>(count), high_part<Word>(count), last ? ~Word{0} : 0, 0};
        steps(a, b, c, d, m, std::make_index_sequence<4 * Hash::rounds>());
        low ^= a ^ c;
        high ^= b ^ d;
        std::memcpy(h, &low, sizeof low);
        std::memcpy(h + 4, &high, sizeof high);
    }
};

/// Takes `h`, which has absorbed `count` bytes, through the rest of its message.
template <class Engine> void finish(typename Engine::Word *h, msb_bytes rest, uint64_t count) {
    constexpr size_t block = Engine::Hash::block_bytes;
    for (; rest.size > block; rest = {rest.data + block, rest.size - block}) {
        count += block;
        Engine::absorb(h, {rest.data, block}, count, false);
    }
    Engine::absorb(h, rest, count + rest.size, true);
}

/// Writes the first `bytes` bytes of the message's digest.
template <class Engine>
void hash_one(const Plan &plan, msb_bytes message, void *out, size_t bytes) {
    using Hash = typename Engine::Hash;
    alignas(32) typename Hash::Word h[8];
    if (plan.keyed && message.size == 0) {
        std::memcpy(h, plan.empty, sizeof h);
    } else {
        std::memcpy(h, Hash::start(plan), sizeof h);
        finish<Engine>(h, message, preamble<Hash>(plan));
    }
    if (bytes == sizeof h) {
        std::memcpy(out, h, sizeof h);
    } else {
        std::memcpy(out, h, bytes);
    }
}

/// The message that is hashed once for each 64 bytes of a wide output. Byte 1 is the counter.
template <class Engine> struct CounterBlock {
    CounterBlock(const Plan &plan, msb_bytes element) {
        if (element.size >= prehashed_from) {
            bytes[0] = 1;
            hash_one<Engine>(plan, element, bytes + 2, Blake2b::digest_bytes);
            size = 2 + Blake2b::digest_bytes;
        } else {
            if (element.size != 0) std::memcpy(bytes + 2, element.data, element.size);
            size = 2 + element.size;
        }
    }

    /// Writes the output from byte `from` on, one hash after another.
    void expand_serially(const Plan &plan, uint8_t *out, size_t from) {
        for (; from < plan.bytes; from += Blake2b::digest_bytes) {
            bytes[1] = static_cast<uint8_t>(from / Blake2b::digest_bytes);
            hash_one<Engine>(plan, {bytes, size}, out + from,
                             smaller(plan.bytes - from, Blake2b::digest_bytes));
        }
    }

    alignas(64) uint8_t bytes[Blake2b::block_bytes] = {};
    size_t size;
};

/// The whole element hash on an engine for BLAKE2s and one for BLAKE2b.
template <class Small, class Big>
void expand_one_serially(const Plan &plan, msb_bytes element, uint8_t *out) {
    if (plan.bytes <= Blake2s::digest_bytes) {
        hash_one<Small>(plan, element, out, plan.bytes);
    } else if (plan.bytes <= Blake2b::digest_bytes) {
        hash_one<Big>(plan, element, out, plan.bytes);
    } else {
        CounterBlock<Big>(plan, element).expand_serially(plan, out, 0);
    }
}

} // namespace
} // namespace msb::expand
