// The lane target for AVX-512, which has byte-masked loads.
#pragma once

#include "common/expand/lanes.hpp"

#include <immintrin.h>

namespace msb::expand {
namespace {

struct MaskedReader {
    /// Bytes 32 i to 32 i + 31 of a part of at most 128 bytes, with zeros past its end. A masked
    /// load does not touch the bytes that it leaves out.
    MSB_INLINE static __m256i piece(msb_bytes part, size_t i) {
        // The address may lie outside the element, where pointer arithmetic is undefined.
        const uintptr_t address = reinterpret_cast<uintptr_t>(part.data) + 32 * i;
        return _mm256_maskz_loadu_epi8(
            masks.at[part.size + 96 - 32 * i],
            reinterpret_cast<const void *>(address)); // NOLINT(performance-no-int-to-ptr)
    }

    template <size_t Bytes> MSB_INLINE static void block(msb_bytes part, void *out) {
#pragma GCC unroll 4
        for (size_t i = 0; i < Bytes / 32; ++i) {
            _mm256_storeu_si256(static_cast<__m256i *>(out) + i, piece(part, i));
        }
    }

  private:
    /// Entry 96 + n selects n bytes, clamped to between 0 and 32. A mask that is loaded, unlike one
    /// that is computed, takes no turn on a vector port.
    struct Masks {
        uint32_t at[96 + Blake2b::block_bytes + 1];
    };
    static constexpr Masks masks = [] {
        Masks made{};
        for (size_t n = 0; n <= Blake2b::block_bytes; ++n) {
            made.at[96 + n] = n < 32 ? (uint32_t{1} << n) - 1 : ~uint32_t{0};
        }
        return made;
    }();
};

template <class H, size_t Ways> struct MaskedTarget {
    using Hash = H;
    using Engine = RowEngine<Hash, MaskedReader>;
    using Vec = Vector<typename Hash::Word, 64>;
    static constexpr size_t ways = Ways;

    template <size_t Words> MSB_INLINE static void load(const msb_bytes *parts, Vec *m) {
        constexpr size_t piece_words = 32 / sizeof(typename Hash::Word);
        for (size_t piece = 0; piece < Words / piece_words; ++piece) {
            Vec rows[piece_words];
#pragma GCC unroll 8
            for (size_t i = 0; i < piece_words; ++i) {
                rows[i] = (Vec)__builtin_shufflevector(MaskedReader::piece(parts[2 * i], piece),
                                                       MaskedReader::piece(parts[2 * i + 1], piece),
                                                       0, 1, 2, 3, 4, 5, 6, 7);
            }
            transpose<piece_words, width_of<Vec>>(rows);
#pragma GCC unroll 8
            for (size_t i = 0; i < piece_words; ++i) m[piece * piece_words + i] = rows[i];
        }
    }
};

} // namespace
} // namespace msb::expand
