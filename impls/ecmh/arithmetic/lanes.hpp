// What the arithmetic needs from an instruction set.
//
// A Word holds the same 64 bits of `count` different elements. A lane type provides:
//
//   Word, with ^ & | ~ << >>    count         Elements in a Word
//   Wide, with ^                hardware      Whether `multiply` is an instruction
//   splat(u)                    u in every lane
//   load(p)                     `count` words, unaligned
//   first(w)                    Lane 0
//   multiply(a, b)              The carry-less product of each lane, as a Wide
//   low(wide), high(wide)       Its halves, as Words
//   square(a, low, high)        The same for a = b
//   parity(w)                   All ones in each lane that has an odd number of bits set
//
// A `packed` lane type differs: see packed_field.hpp.
//
// Every lane type lives in an anonymous namespace and is an argument of every template here. That
// gives all instances internal linkage, so the linker cannot mix code for different CPUs.
#pragma once

#include "ecmh/fields.hpp"

#include <cstring>
#include <utility>

// The sanitizers' builds check the same source, and compile many times faster without these.
#ifdef MSB_ECMH_COMPACT
#define MSB_INLINE inline
#define MSB_UNROLL
#else
#define MSB_INLINE [[gnu::always_inline]] inline
#define MSB_UNROLL _Pragma("GCC unroll 32")
#endif

/// Hides a vector's value from the optimizer.
#ifdef __aarch64__
#define MSB_OPAQUE(vector) asm("" : "+w"(vector))
#else
#define MSB_OPAQUE(vector) asm("" : "+v"(vector))
#endif

namespace msb::ecmh {

using U64x2 = uint64_t __attribute__((vector_size(16)));

/// N values that are added term by term.
template <class Lanes, class T, int N> struct Terms {
    T at[N];

    MSB_INLINE T &operator[](int i) { return at[i]; }
    MSB_INLINE const T &operator[](int i) const { return at[i]; }

    MSB_INLINE Terms operator^(const Terms &other) const {
        Terms sum;
        MSB_UNROLL for (int i = 0; i < N; ++i) sum.at[i] = at[i] ^ other.at[i];
        return sum;
    }
    /// Zero in the lanes where `mask` is.
    MSB_INLINE Terms operator&(const typename Lanes::Word &mask) const {
        Terms kept;
        MSB_UNROLL for (int i = 0; i < N; ++i) kept.at[i] = at[i] & mask;
        return kept;
    }
};

/// The parity of a word as a mask, hidden from the optimizer, which might turn it into a branch.
[[maybe_unused]] MSB_INLINE static uint64_t parity_mask(uint64_t word) {
    uint64_t mask = -static_cast<uint64_t>(__builtin_parityll(word));
    asm("" : "+r"(mask));
    return mask;
}

/// The parts of a lane type that the compiler's vector extensions provide.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only static members
template <class Self, class Vector> struct VectorLanes {
    using Word = Vector;
    /// The products of the even lanes, and of the odd ones.
    using Wide = Terms<VectorLanes, Word, 2>;
    static constexpr size_t count = sizeof(Word) / sizeof(uint64_t);
    static constexpr bool packed = false;
    static constexpr bool hardware = true;

    MSB_INLINE static Word splat(uint64_t value) { return Word{} | value; }
    MSB_INLINE static Word load(const uint64_t *words) {
        Word word;
        std::memcpy(&word, words, sizeof word);
        return word;
    }
    MSB_INLINE static uint64_t first(Word word) { return word[0]; }

    MSB_INLINE static Word low(const Wide &wide) { return halves<0>(wide, each_lane); }
    MSB_INLINE static Word high(const Wide &wide) { return halves<1>(wide, each_lane); }
    MSB_INLINE static void square(Word a, Word &low_half, Word &high_half) {
        const Wide product = Self::multiply(a, a);
        low_half = low(product);
        high_half = high(product);
    }
    /// Lane i gets lane i ^ Distance.
    template <size_t Distance> MSB_INLINE static Word swapped(Word word) {
        return swapped<Distance>(word, each_lane);
    }

  private:
    static constexpr std::make_index_sequence<count> each_lane{};

    template <size_t Half, size_t... I>
    MSB_INLINE static Word halves(const Wide &wide, std::index_sequence<I...>) {
        return __builtin_shufflevector(wide[0], wide[1], (I / 2 * 2 + Half + I % 2 * count)...);
    }
    template <size_t Distance, size_t... I>
    MSB_INLINE static Word swapped(Word word, std::index_sequence<I...>) {
        return __builtin_shufflevector(word, word, (I ^ Distance)...);
    }
};

/// `visit.operator()<Id>()` for the Id that equals `field`.
template <size_t Id = 0, class Visit> auto with_field(FieldId field, Visit visit) {
    if constexpr (Id + 1 < field_count) {
        if (field != Id) return with_field<Id + 1>(field, visit);
    }
    return visit.template operator()<Id>();
}

} // namespace msb::ecmh
