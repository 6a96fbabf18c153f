// Solana's terms: the long output of BLAKE3.
#pragma once

#include "lthash/blake3_tree.hpp"
#include "lthash/output.hpp"

namespace msb::lthash {
namespace {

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
