// A linear map as the paper computes it: one table look-up for each block of input bits.
#pragma once

#include "ecmh/arithmetic/lanes.hpp"
#include "ecmh/kernel.hpp"

namespace msb::ecmh {

/// Reads Layout::blocks.
template <class Lanes> struct TableMap {
    static constexpr bool indexed_by_input = true;

    template <class Base, int N>
    MSB_INLINE static void apply(const LinearMap &map, typename Base::Element *value) {
        static_assert(N == 1 && Lanes::count == 1);
        uint64_t in[Base::W + 1] = {};
        Base::store(in, *value);
        // Loading a byte is cheaper than extracting it from a register.
        asm("" : "+m"(in));
        *value = map.block_bits == 8 ? by_bytes<Base>(map, in) : by_blocks<Base>(map, in);
    }

  private:
    template <class Base> using Row = Terms<Lanes, U64x2, (Base::W + 1) / 2>;

    template <class Base> MSB_INLINE static typename Base::Element unpack(const Row<Base> &row) {
        if constexpr (Lanes::packed) {
            return row;
        } else {
            typename Base::Element a;
            MSB_UNROLL for (int i = 0; i < Base::W; ++i) a[i] = row[i / 2][i % 2];
            return a;
        }
    }

    template <class Base>
    MSB_INLINE static typename Base::Element by_bytes(const LinearMap &map, const uint64_t *in) {
        const auto *table = static_cast<const Row<Base> *>(map.data);
        const auto *bytes = reinterpret_cast<const uint8_t *>(in);
        // Two sums halve the chain of dependent additions.
        Row<Base> even{}, odd{};
        int i = 0;
        _Pragma("GCC unroll 8") for (; i + 1 < Base::spec.base_bytes; i += 2) {
            even = even ^ table[256 * i + bytes[i]];
            odd = odd ^ table[256 * (i + 1) + bytes[i + 1]];
        }
        if (i < Base::spec.base_bytes) even = even ^ table[256 * i + bytes[i]];
        return unpack<Base>(even ^ odd);
    }

    /// `in` ends with a spare word of zeros.
    template <class Base>
    [[gnu::noinline]] static typename Base::Element by_blocks(const LinearMap &map,
                                                              const uint64_t *in) {
        const auto *table = static_cast<const Row<Base> *>(map.data);
        const unsigned bits = map.block_bits;
        const uint64_t rows = uint64_t{1} << bits;
        Row<Base> sum{};
        for (unsigned bit = 0; bit < Base::spec.map_bits; bit += bits, table += rows) {
            uint32_t window;
            std::memcpy(&window, reinterpret_cast<const uint8_t *>(in) + bit / 8, sizeof window);
            sum = sum ^ table[window >> bit % 8 & (rows - 1)];
        }
        return unpack<Base>(sum);
    }
};

} // namespace msb::ecmh
