// F_aes4, over a lane type.
//
// A vector holds a Pair for each of `chunks` consecutive chunks, so both copies of F_fast share one
// pass over the message, and no block ever moves between lanes. A lane type has:
//
//   Vec                   with the operator ^, and zero when value-initialised
//   chunks, width         Pairs in a vector, and how many vectors keep the AES units busy
//   load(pairs)           `chunks` consecutive Pairs
//   repeat(pair)          one Pair for every chunk
//   blocks(data)          the block at `data` as both A and B, and likewise in the following chunks
//   round(x, key)         AESENC on each block
//   product<I, J>(x, y)   in each block, the carry-less product of word I of x and word J of y
//   up(x), down(x)        each block shifted by one 64-bit word
//   Single, single(x)     a lane type with one chunk, and the sum of x's Pairs in it
//   store(x)              the Pair in x, if `chunks` is 1
#pragma once

#include "fasthash/backend.hpp"

#include <cstring>

namespace msb::fasthash {
namespace {

/// A sum of products in GF(2^128), as Karatsuba's three parts.
template <class Lanes> class Products {
    using Vec = typename Lanes::Vec;

  public:
    [[gnu::always_inline]] void add(Vec x, Vec y) {
        low_ = low_ ^ Lanes::template product<0, 0>(x, y);
        high_ = high_ ^ Lanes::template product<1, 1>(x, y);
        cross_ = cross_ ^ Lanes::template product<0, 0>(x ^ Lanes::down(x), y ^ Lanes::down(y));
    }

    /// As x^128 = x^7 + x^2 + x + 1, word 3 folds into words 1 and 2, and then word 2 into 0 and 1.
    [[nodiscard, gnu::always_inline]] Vec reduced() const {
        static constexpr Pair x128{{0x87, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x87}};
        const Vec fold = Lanes::repeat(x128);
        const Vec middle = cross_ ^ low_ ^ high_ ^ Lanes::template product<1, 0>(high_, fold);
        return low_ ^ Lanes::up(middle) ^
               Lanes::template product<0, 0>(high_ ^ Lanes::down(middle), fold);
    }

  private:
    Vec low_{}, cross_{}, high_{};
};

template <class Lanes> class Kernel {
    using Vec = typename Lanes::Vec;
    using Single = typename Lanes::Single;
    using One = typename Single::Vec;

    static constexpr size_t width = Lanes::width, stride = Lanes::chunks * chunk_bytes;
    static constexpr size_t batch_chunks = width * Lanes::chunks, batch_bytes = width * stride;
    static_assert(segment_chunks % batch_chunks == 0);

  public:
    static Pair multiply(const Pair &a, const Pair &b) {
        return Single::store(times(Single::repeat(a), Single::repeat(b)));
    }

    static Partial absorb(const Key &key, const uint8_t *data, size_t size, bool last) {
        One sum{}, power = Single::repeat(key.powers[0]);
        size_t at = 0;
        for (; size - at >= segment_bytes; at += segment_bytes) {
            sum = sum ^ times(batches(key, data + at, segment_chunks, size - at), power);
            power = times(power, Single::repeat(key.powers[segment_chunks]));
        }
        if (last) {
            const One rest = ending(key, data + at, size - at);
            sum = sum ^ (at == 0 ? rest : times(rest, power));
        }
        return {Single::store(sum), Single::store(power)};
    }

  private:
    static One times(One x, One y) {
        Products<Single> product;
        product.add(x, y);
        return product.reduced();
    }

    /// Sets out[i] to E(left(i)) ^ right(i). The right block is the last round's key.
    template <class L, size_t Count, class Left, class Right>
    [[gnu::always_inline]] static void join(const Pair *keys, typename L::Vec *out, Left left,
                                            Right right) {
        typename L::Vec x[Count], key = L::repeat(keys[0]);
#pragma GCC unroll 8
        for (size_t i = 0; i < Count; ++i) x[i] = left(i) ^ key;
#pragma GCC unroll 3
        for (size_t round = 1; round < tree_rounds; ++round) {
            key = L::repeat(keys[round]);
#pragma GCC unroll 8
            for (size_t i = 0; i < Count; ++i) x[i] = L::round(x[i], key);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < Count; ++i) out[i] = L::round(x[i], right(i));
    }

    [[gnu::always_inline]] static void join_leaves(const Key &key, Vec *out, const uint8_t *data) {
        join<Lanes, width>(
            key.tree[0], out, [=](size_t i) { return Lanes::blocks(data + i * stride); },
            [=](size_t i) { return Lanes::blocks(data + i * stride + block_bytes); });
    }

    [[gnu::always_inline]] static void join_nodes(const Pair *keys, Vec *out, const Vec *left,
                                                  const Vec *right) {
        join<Lanes, width>(
            keys, out, [=](size_t i) { return left[i]; }, [=](size_t i) { return right[i]; });
    }

    /// The polynomial of `count` chunks, which are whole batches. The trees of a batch advance in
    /// step, so that the root has as many independent rounds as the leaves. That reads memory in an
    /// order that the CPU does not foresee, so it is prefetched, within the `readable` bytes.
    static One batches(const Key &key, const uint8_t *data, size_t count, size_t readable) {
        constexpr size_t quads = chunk_blocks / 4, line = 64, distance = 8192;
        Products<Lanes> products;
        for (size_t chunk = 0; chunk < count; chunk += batch_chunks) {
            const size_t at = chunk * chunk_bytes;
            const uint8_t *batch = data + at;
            const uint8_t *ahead =
                at + distance + batch_bytes <= readable ? batch + distance : batch;
            Vec nodes[quads][width];
#pragma GCC unroll 1
            for (size_t quad = 0; quad < quads; ++quad) {
#pragma GCC unroll 16
                for (size_t i = 0; i < batch_bytes / quads; i += line, ahead += line) {
                    __builtin_prefetch(ahead);
                }
                Vec left[width], right[width];
                join_leaves(key, right, batch + (4 * quad + 2) * block_bytes);
                join_leaves(key, left, batch + 4 * quad * block_bytes);
                join_nodes(key.tree[1], nodes[quad], left, right);
            }
#pragma GCC unroll 1
            for (size_t level = 2; level < levels; ++level) {
                const size_t joins = chunk_blocks >> (level + 1);
#pragma GCC unroll 1
                for (size_t i = 0; i < joins; ++i) {
                    join_nodes(key.tree[level], nodes[i], nodes[2 * i], nodes[2 * i + 1]);
                }
            }
#pragma GCC unroll 8
            for (size_t i = 0; i < width; ++i) {
                products.add(nodes[0][i], Lanes::load(&key.powers[chunk + i * Lanes::chunks]));
            }
        }
        return Lanes::single(products.reduced());
    }

    /// F_tree of 1 to chunk_blocks blocks.
    static One tree(const Key &key, const uint8_t *data, size_t count) {
        One nodes[chunk_blocks / 2];
        const auto halve = [&](size_t level, auto node) __attribute__((always_inline)) {
            for (size_t i = 0; i < count / 2; ++i) {
                join<Single, 1>(
                    key.tree[level], &nodes[i], [&](size_t) { return node(2 * i); },
                    [&](size_t) { return node(2 * i + 1); });
            }
            if (count % 2 != 0) nodes[count / 2] = node(count - 1);
            return (count + 1) / 2;
        };
        count = halve(0, [&](size_t i) { return Single::blocks(data + i * block_bytes); });
        for (size_t level = 1; count > 1; ++level) {
            count = halve(level, [&](size_t i) { return nodes[i]; });
        }
        return nodes[0];
    }

    /// The polynomial of the message's last bytes, less than a segment, with their padding.
    static One ending(const Key &key, const uint8_t *data, size_t size) {
        const size_t tail = size % block_bytes, body = size - tail;
        uint8_t padded[block_bytes] = {};
        if (tail != 0) std::memcpy(padded, data + body, tail);
        padded[tail] = 0x80;
        padded[block_bytes - 1] |= 1;

        size_t chunk = size / batch_bytes * batch_chunks;
        const One sum = chunk == 0 ? One{} : batches(key, data, chunk, size);
        Products<Single> products;
        for (size_t at = chunk * chunk_bytes; at < body; at += chunk_bytes, ++chunk) {
            const size_t bytes = body - at < chunk_bytes ? body - at : chunk_bytes;
            products.add(tree(key, data + at, bytes / block_bytes),
                         Single::load(&key.powers[chunk]));
        }
        products.add(Single::blocks(padded), Single::load(&key.powers[chunk]));
        return sum ^ products.reduced();
    }
};

/// The lane type that keeps A and B in a Block each. Block has the lane type's arithmetic.
template <class Block, size_t Width> struct Apart {
    struct Vec {
        typename Block::Vec a, b;
        Vec operator^(const Vec &other) const { return {a ^ other.a, b ^ other.b}; }
    };
    using Single = Apart;
    static constexpr size_t chunks = 1, width = Width;

    static Vec repeat(const Pair &pair) {
        return {Block::load(pair.bytes), Block::load(pair.bytes + block_bytes)};
    }
    static Vec load(const Pair *pairs) { return repeat(*pairs); }
    static Vec blocks(const uint8_t *data) { return {Block::load(data), Block::load(data)}; }
    static Vec round(Vec x, Vec key) {
        return {Block::round(x.a, key.a), Block::round(x.b, key.b)};
    }
    template <int I, int J> static Vec product(Vec x, Vec y) {
        return {Block::template product<I, J>(x.a, y.a), Block::template product<I, J>(x.b, y.b)};
    }
    static Vec up(Vec x) { return {Block::up(x.a), Block::up(x.b)}; }
    static Vec down(Vec x) { return {Block::down(x.a), Block::down(x.b)}; }
    static Vec single(Vec x) { return x; }
    static Pair store(Vec x) {
        Pair pair;
        Block::store(pair.bytes, x.a);
        Block::store(pair.bytes + block_bytes, x.b);
        return pair;
    }
};

} // namespace
} // namespace msb::fasthash
