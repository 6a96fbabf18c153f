// The rounds of BLAKE2b and BLAKE3 with a state in each lane, in an order that suits the CPU.
#pragma once

#include "common/expand/blake2.hpp"

namespace msb::lthash {
namespace {

/// The size of the vectors that get the treatment below, or 0.
#if defined(__AVX512F__)
constexpr size_t register_bytes = 64;
#elif defined(__AVX2__)
constexpr size_t register_bytes = 32;
#else
constexpr size_t register_bytes = 0;
#endif

/// Keeps the steps in the order written. Left alone, compilers finish one G before they start the
/// next, and move the message's addition onto the critical path.
template <class V> MSB_ROUND void pin([[maybe_unused]] V &x) {
#if defined(__AVX2__)
    if constexpr (sizeof(V) == register_bytes) __asm__ volatile("" : "+v"(x));
#endif
}

// The state needs every register, so the message and the shuffles' patterns must stay in memory.
// Compilers would rather keep those and spill the state, whose reloads then delay the next step.

template <class Word, class V> MSB_ROUND void add_stored(V &x, const V &y) {
#if defined(__AVX2__)
    if constexpr (sizeof(V) == register_bytes && sizeof(Word) == 4) {
        __asm__("vpaddd %2, %1, %0" : "=v"(x) : "v"(x), "m"(y));
    } else if constexpr (sizeof(V) == register_bytes) {
        __asm__("vpaddq %2, %1, %0" : "=v"(x) : "v"(x), "m"(y));
    } else
#endif
    {
        x += y;
    }
}

template <class Word, int Bits, size_t... I>
constexpr expand::Vector<uint8_t, sizeof...(I)> byte_rotation(std::index_sequence<I...>) {
    constexpr size_t size = sizeof(Word);
    return expand::Vector<uint8_t, sizeof...(I)>{(I % 16 / size * size + (I + Bits / 8) % size)...};
}

template <class Word, int Bits, class V> MSB_ROUND void rotate(V &x) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    if constexpr (sizeof(V) == register_bytes && Bits == 32) {
        __asm__("vpshufd $0xb1, %1, %0" : "=x"(x) : "x"(x));
    } else if constexpr (sizeof(V) == register_bytes && Bits % 8 == 0) {
        static constexpr auto order = byte_rotation<Word, Bits>(std::make_index_sequence<32>());
        __asm__("vpshufb %2, %1, %0" : "=x"(x) : "x"(x), "m"(order));
    } else
#endif
    {
        x = expand::rotate<Word, Bits>(x);
    }
}

/// A layer is the columns or the diagonals of a round. Message words from `Words` on are zero.
template <class Hash, size_t Words, class V> class Rounds {
    using Word = typename Hash::Word;

  public:
    MSB_ROUND static void all(V (&v)[1][16], const V *m) {
        layer<0>(v, m);
        rest(v, m);
    }

    /// These columns of the first round.
    template <size_t... G> MSB_ROUND static void first_columns(V *v, const V *m) {
        (together<0, G>(v, m), ...);
    }

    /// Everything after the first round's columns, on `Ways` interleaved states.
    template <size_t Ways> MSB_ROUND static void rest(V (&v)[Ways][16], const V *m) {
        layers(v, m, std::make_index_sequence<2 * Hash::rounds - 1>());
    }

  private:
    template <size_t Layer, size_t Half, size_t G>
    MSB_ROUND static void add_message(V *v, const V *m) {
        constexpr size_t word = Hash::schedule[Layer / 2 % 10][Layer % 2 * 8 + 2 * G + Half];
        if constexpr (word < Words) {
            add_stored<Word>(v[G], m[word]);
            pin(v[G]);
        }
    }

    /// Half of each of these functions G, in step.
    template <size_t Layer, size_t Half, size_t... G> MSB_ROUND static void half(V *v, const V *m) {
        (add_message<Layer, Half, G>(v, m), ...);
        ((v[G] += v[b<Layer, G>], pin(v[G])), ...);
        ((v[d<Layer, G>] ^= v[G], pin(v[d<Layer, G>])), ...);
        ((rotate<Word, Hash::rotations[2 * Half]>(v[d<Layer, G>]), pin(v[d<Layer, G>])), ...);
        ((v[c<Layer, G>] += v[d<Layer, G>], pin(v[c<Layer, G>])), ...);
        ((v[b<Layer, G>] ^= v[c<Layer, G>], pin(v[b<Layer, G>])), ...);
        ((rotate<Word, Hash::rotations[2 * Half + 1]>(v[b<Layer, G>]), pin(v[b<Layer, G>])), ...);
    }

    template <size_t Layer, size_t... G> MSB_ROUND static void together(V *v, const V *m) {
        half<Layer, 0, G...>(v, m);
        half<Layer, 1, G...>(v, m);
    }

    template <size_t Layer, size_t Ways> MSB_ROUND static void layer(V (&v)[Ways][16], const V *m) {
#pragma GCC unroll 2
        for (size_t way = 0; way < Ways; ++way) {
            if constexpr (sizeof(V) == sizeof(Word)) {
                together<Layer, 0>(v[way], m), together<Layer, 1>(v[way], m);
                together<Layer, 2>(v[way], m), together<Layer, 3>(v[way], m);
            } else if constexpr (sizeof(V) <= 32) {
                // With 16 registers a word must be spilled. In pairs, it has time to come back.
                together<Layer, 0, 1>(v[way], m), together<Layer, 2, 3>(v[way], m);
            } else {
                together<Layer, 0, 1, 2, 3>(v[way], m);
            }
        }
    }

    template <size_t Ways, size_t... Layer>
    MSB_ROUND static void layers(V (&v)[Ways][16], const V *m, std::index_sequence<Layer...>) {
        (layer<Layer + 1>(v, m), ...);
    }

    /// Where the other three words of a G are. The first is word G.
    template <size_t Layer, size_t G> static constexpr size_t b = 4 + (G + Layer % 2) % 4;
    template <size_t Layer, size_t G> static constexpr size_t c = 8 + (G + Layer % 2 * 2) % 4;
    template <size_t Layer, size_t G> static constexpr size_t d = 12 + (G + Layer % 2 * 3) % 4;
};

} // namespace
} // namespace msb::lthash
