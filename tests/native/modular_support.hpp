// Drives a MuHash or AdHash state directly, with elements that are their own hashes.
#pragma once

#include "common/call.hpp"
#include "common/cpu.hpp"

#include <gmpxx.h>

#include <vector>

namespace modular {

using Bytes = std::vector<uint8_t>;

struct IdentityHasher {
    IdentityHasher(size_t, std::optional<msb::sdk::ByteView>, msb::Isa) {}

    static void one(msb::sdk::ByteView element, uint8_t *out) {
        std::memcpy(out, element.data(), element.size());
    }
    static void one_serially(msb::sdk::ByteView element, uint8_t *out) { one(element, out); }
    static void sliced(std::span<const msb_bytes> items, uint64_t *out, size_t stride) {
        for (size_t i = 0; i < items.size(); ++i) {
            for (size_t w = 0; w < items[i].size / 8; ++w) {
                std::memcpy(out + w * stride + i, items[i].data + 8 * w, 8);
            }
        }
    }
};

inline msb::sdk::Host host() {
    static const msb_host lent = [] {
        msb_host made{};
        made.allocate = [](void *, size_t size) {
            return operator new(size, std::align_val_t{64});
        };
        made.release = [](void *, void *at, size_t) { operator delete(at, std::align_val_t{64}); };
        return made;
    }();
    return msb::sdk::Host(&lent);
}

/// Calls `method` with the numbers as items of `bits` bits.
template <class State, class Method>
void feed(State &state, Method method, size_t bits, const std::vector<mpz_class> &numbers,
          const int64_t *multiplicities = nullptr) {
    Bytes all(numbers.size() * bits / 8);
    std::vector<msb_bytes> items;
    for (const mpz_class &number : numbers) {
        uint8_t *at = all.data() + items.size() * bits / 8;
        mpz_export(at, nullptr, -1, 1, 0, 0, number.get_mpz_t());
        items.push_back({at, bits / 8});
    }
    msb_call call{};
    call.count = items.size();
    call.items = items.data();
    call.multiplicities = multiplicities;
    (state.*method)(msb::sdk::Call(&call));
}

template <class State> mpz_class digest(State &state, size_t bits) {
    Bytes bytes(bits / 8);
    msb_buffer buffer{bytes.data(), bytes.size(), 0};
    msb_call call{};
    call.outputs = &buffer;
    state.digest(msb::sdk::Call(&call));
    mpz_class number;
    mpz_import(number.get_mpz_t(), bytes.size(), -1, 1, 0, 0, bytes.data());
    return number;
}

/// Numbers with long runs of ones and zeros, which is where carries go wrong.
inline std::vector<mpz_class> runs_of_bits(size_t count, size_t bits) {
    gmp_randstate_t random;
    gmp_randinit_lc_2exp_size(random, 64);
    std::vector<mpz_class> numbers(count);
    for (size_t i = 0; i < count; ++i) mpz_rrandomb(numbers[i].get_mpz_t(), random, bits - i % 3);
    gmp_randclear(random);
    return numbers;
}

} // namespace modular
