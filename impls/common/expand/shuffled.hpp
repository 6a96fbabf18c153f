// The lane target for x86 without byte-masked loads: SSE4.1 and AVX2.
#pragma once

#include "common/expand/lanes.hpp"

#include <immintrin.h>

namespace msb::expand {
namespace {

struct ShuffleReader {
    /// Copies a part of at most `Bytes` bytes and pads it with zeros.
    template <size_t Bytes> MSB_INLINE static void block(msb_bytes part, void *out) {
        auto *chunks = static_cast<__m128i *>(out);
        if (part.size < 16) {
            _mm_storeu_si128(chunks, under_16(part));
            for (size_t i = 1; i < Bytes / 16; ++i) _mm_storeu_si128(chunks + i, __m128i{});
            return;
        }
        // A chunk that would run past the end is read from the last 16 bytes and shifted down.
#pragma GCC unroll 8
        for (size_t i = 0; i < Bytes / 16; ++i) {
            const size_t from = smaller(16 * i, part.size - 16);
            _mm_storeu_si128(chunks + i, _mm_shuffle_epi8(load(part.data + from),
                                                          load(window.at + 16 * i - from)));
        }
    }

    MSB_INLINE static __m128i load(const uint8_t *from) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i *>(from));
    }

  private:
    /// The 16 bytes at offset n are the shuffle that moves a vector down by n bytes.
    struct Window {
        uint8_t at[Blake2b::block_bytes];
    };
    static constexpr Window window = [] {
        Window made{};
        for (size_t i = 0; i < sizeof made.at; ++i) made.at[i] = i < 16 ? i : 0x80;
        return made;
    }();

    /// Two overlapping reads cover any size from one to two times their own.
    MSB_INLINE static __m128i under_16(msb_bytes part) {
        const auto [data, size] = part;
        uint64_t low = 0, high = 0;
        if (size >= 8) {
            std::memcpy(&low, data, 8);
            std::memcpy(&high, data + size - 8, 8);
            high = high >> 8 >> 8 * (15 - size);
        } else if (size >= 4) {
            uint32_t head, tail;
            std::memcpy(&head, data, 4);
            std::memcpy(&tail, data + size - 4, 4);
            low = head | uint64_t{tail} << 8 * (size - 4);
        } else if (size != 0) {
            low = data[0] | data[size / 2] << 8 * (size / 2) | data[size - 1] << 8 * (size - 1);
        }
        return _mm_set_epi64x(static_cast<int64_t>(high), static_cast<int64_t>(low));
    }
};

template <class E, size_t VectorBytes> struct ShuffleTarget {
    using Engine = E;
    using Hash = typename Engine::Hash;
    using Word = typename Hash::Word;
    using Vec = Vector<Word, VectorBytes>;
    /// One state already fills the 16 registers.
    static constexpr size_t ways = 1;

    template <size_t Words> static void load(const msb_bytes *parts, Vec *m) {
        constexpr size_t bytes = Words * sizeof(Word), group = 16 / sizeof(Word);
        alignas(16) uint8_t padded[width_of<Vec>][bytes];
        const uint8_t *from[width_of<Vec>];
        for (size_t lane = 0; lane < width_of<Vec>; ++lane) {
            from[lane] = parts[lane].data;
            if (parts[lane].size == bytes) continue;
            ShuffleReader::block<bytes>(parts[lane], padded[lane]);
            from[lane] = padded[lane];
        }
        // Shuffles that stay within 128 bits are the cheap ones, so loads do the rest.
        for (size_t w = 0; w < Words; w += group) {
            Vec rows[group];
#pragma GCC unroll 4
            for (size_t i = 0; i < group; ++i) {
                const __m128i low = ShuffleReader::load(from[i] + w * sizeof(Word));
                if constexpr (VectorBytes == 16) {
                    rows[i] = (Vec)low;
                } else {
                    const __m128i high = ShuffleReader::load(from[group + i] + w * sizeof(Word));
                    rows[i] = (Vec)__builtin_shufflevector(low, high, 0, 1, 2, 3);
                }
            }
            transpose<group, group>(rows);
#pragma GCC unroll 4
            for (size_t i = 0; i < group; ++i) m[w + i] = rows[i];
        }
    }
};

} // namespace
} // namespace msb::expand
