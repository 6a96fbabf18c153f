// What the three encoders share: their parameters, their randomness and their length check.
#pragma once

#include "common/call.hpp"
#include "common/words.hpp"
#include "ecmh/masks.hpp"

#include <algorithm>
#include <bit>

namespace msb::elligator {

inline constexpr size_t point_bytes = 32;

/// In the prime group, `represent` adds a random point of small order and `recover` removes it.
enum class Group : uint8_t { prime, whole };

inline Group group_of(const sdk::Params &params) {
    const std::string_view name = params.text("group", "prime");
    if (name != "prime" && name != "whole") throw sdk::BadInput("group must be prime or whole");
    return name == "prime" ? Group::prime : Group::whole;
}

/// Copies an item that must fill `out` exactly.
inline void read(sdk::ByteView item, std::span<Words> out, const char *what) {
    if (item.size() != out.size_bytes()) {
        throw sdk::BadInput(std::string(what) + " has " + std::to_string(out.size_bytes()) +
                            " bytes, not " + std::to_string(item.size()));
    }
    std::memcpy(out.data(), item.data(), out.size_bytes());
}

inline void write(const sdk::Call &call, size_t i, std::span<const Words> words) {
    call.write(i, {reinterpret_cast<const uint8_t *>(words.data()), words.size_bytes()});
}

/// ChaCha8 under a key from the host, or from the parameter test-seed.
class Random {
  public:
    Random(sdk::Host host, const sdk::Params &params) : stream_(seeded(host, params)) {}

    Words words() {
        Words drawn;
        stream_.fill(drawn.w, std::size(drawn.w));
        return drawn;
    }

    /// `count` is below 32.
    unsigned bits(unsigned count) {
        if (spare_count_ < count) {
            stream_.fill(&spare_, 1);
            spare_count_ = 64;
        }
        const unsigned drawn = spare_ & ((1U << count) - 1);
        spare_ >>= count;
        spare_count_ -= count;
        return drawn;
    }

    /// Uniform below `bound`, which is at least 1.
    unsigned below(unsigned bound) {
        for (;;) {
            const unsigned drawn = bits(std::bit_width(bound - 1));
            if (drawn < bound) return drawn;
        }
    }

  private:
    static ecmh::Masks seeded(sdk::Host host, const sdk::Params &params) {
        Words seed;
        auto *bytes = reinterpret_cast<uint8_t *>(seed.w);
        if (const auto given = params.bytes("test-seed")) {
            read(*given, {&seed, 1}, "test-seed");
        } else {
            host.random({bytes, sizeof seed});
        }
        return ecmh::Masks(bytes);
    }

    ecmh::Masks stream_;
    uint64_t spare_ = 0;
    unsigned spare_count_ = 0;
};

} // namespace msb::elligator
