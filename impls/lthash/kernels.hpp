// A back end from its lane types, and the target that needs no particular instructions.
#pragma once

#include "lthash/blake2xb.hpp"
#include "lthash/blake3_xof.hpp"

namespace msb::lthash {
namespace {

/// `Target` is BLAKE3's, and `Wide` holds BLAKE2b's words. `Ways` vectors of output blocks are
/// interleaved.
template <class Target, class Wide, size_t Ways>
constexpr Backend backend_of = {Sums<uint32_t, typename Target::Vec>::kernels,
                                Sums<uint64_t, Wide>::kernels, Blake3Xof<Target, Ways>::add,
                                Blake2xb<Wide, Ways>::add, Blake3Tree<Target>::hash};

template <size_t VectorBytes> struct PlainTarget {
    using Vec = Vector<uint32_t, VectorBytes>;

    struct Reader {
        template <size_t Bytes> MSB_INLINE static void block(msb_bytes part, void *out) {
            if (part.size == Bytes) {
                std::memcpy(out, part.data, Bytes);
                return;
            }
            std::memset(out, 0, Bytes);
            if (part.size != 0) std::memcpy(out, part.data, part.size);
        }
    };

    template <size_t Words> static void load(const msb_bytes *parts, Vec *m) {
        constexpr size_t width = expand::width_of<Vec>, bytes = 4 * Words;
        static_assert(bytes == block_bytes);
        uint8_t blocks[width][bytes];
        for (size_t lane = 0; lane < width; ++lane) {
            Reader::template block<bytes>(parts[lane], blocks[lane]);
        }
        Sums<uint32_t, Vec>::template reorder<false>(reinterpret_cast<uint8_t *>(blocks),
                                                     reinterpret_cast<uint8_t *>(m));
    }
};

} // namespace
} // namespace msb::lthash
