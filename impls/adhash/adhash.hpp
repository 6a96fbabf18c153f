// AdHash at any multiple of 64 bits. See docs/schemes/adhash.md.
#pragma once

#include "common/expand.hpp"
#include "common/multiset.hpp"

#include <algorithm>

namespace msb::adhash {

enum class Hashing { serial, lanes };

/// Tests replace `Hasher`, to reach the carries that no known element causes.
template <class Hasher = Expander> class AdHash {
    using Call = sdk::Call;
    using Wide = __uint128_t;

  public:
    AdHash(sdk::Host host, const sdk::Params &params, size_t bits, Hashing hashing, Isa isa)
        : hashing_(hashing), hasher_(bits / 8, params.bytes("key"), isa), sum_(bits / 64),
          scratch_(host.array<uint64_t>((hashing == Hashing::lanes ? group_size : 1) * bits / 64)) {
    }

    template <bool Remove> void update(const Call &call) {
        auto *out = reinterpret_cast<uint8_t *>(scratch_.get());
        for (size_t i = 0; i < call.count(); ++i) {
            if (hashing_ == Hashing::serial) {
                hasher_.one_serially(call.item(i), out);
            } else {
                hasher_.one(call.item(i), out);
            }
            add_multiple(scratch_.get(), 1, call.multiplicity(i), Remove);
        }
    }

    template <bool Remove> void update_batch(const Call &call) {
        if (hashing_ == Hashing::serial || call.count() < 4) return update<Remove>(call);
        for (size_t first = 0; first < call.count(); first += group_size) {
            const size_t count = std::min(group_size, call.count() - first);
            hasher_.sliced(call.items().subspan(first, count), scratch_.get(), group_size);
            if (call.multiplicities() == nullptr) {
                add_rows<Remove>(count);
                continue;
            }
            for (size_t i = 0; i < count; ++i) {
                add_multiple(&scratch_[i], group_size, call.multiplicity(first + i), Remove);
            }
        }
    }

    template <bool Subtract> void merge(const Call &call) {
        add_multiple(call.other<AdHash>().sum_.data(), 1, 1, Subtract);
    }

    // The sum is the digest and the whole state, and any bytes of the right length are a sum.
    void digest(const Call &call) const {
        std::memcpy(call.output(0, bytes()).data(), sum_.data(), bytes());
    }
    void save(const Call &call) const { digest(call); }
    void load(const Call &call) { replace(call, "saved state"); }
    void decode(const Call &call) { replace(call, "digest"); }

  private:
    /// The elements that a batch hashes at once.
    static constexpr size_t group_size = 32;

    [[nodiscard]] size_t bytes() const { return 8 * sum_.size(); }

    void replace(const Call &call, const char *what) {
        std::memcpy(sum_.data(), sdk::only_item_of_size(call, bytes(), what).data(), bytes());
    }

    /// Adds or subtracts the number whose column w is column(w), at most (2^64 - 1)^2. A column, a
    /// word and a carry then fit 128 bits. Subtraction uses s - x = ~(~s + x).
    template <bool Subtract, class Column> void add_columns(Column column) {
        constexpr uint64_t flip = Subtract ? ~uint64_t{0} : 0;
        uint64_t *sum = sum_.data();
        uint64_t carry = 0;
        for (size_t w = 0, words = sum_.size(); w < words; ++w) {
            const Wide total = Wide{column(w)} + (sum[w] ^ flip) + carry;
            sum[w] = static_cast<uint64_t>(total) ^ flip;
            carry = static_cast<uint64_t>(total >> 64);
        }
    }

    void add_multiple(const uint64_t *words, size_t stride, int64_t times, bool remove) {
        // Negating after the cast is right for the most negative count too.
        const auto bits = static_cast<uint64_t>(times);
        const uint64_t magnitude = times < 0 ? -bits : bits;
        const auto add = [&](auto column) {
            remove != (times < 0) ? add_columns<true>(column) : add_columns<false>(column);
        };
        if (magnitude == 1) {
            add([=](size_t w) { return words[w * stride]; });
        } else {
            add([=](size_t w) { return Wide{words[w * stride]} * magnitude; });
        }
    }

    /// Adds the first `count` sliced elements of the scratch space.
    template <bool Subtract> void add_rows(size_t count) {
        const auto sum_of_row = [rows = scratch_.get()](size_t w, size_t length) {
            // Vector units have no carries, so sum the high halves too, and let the total wrap:
            // the low halves' sum is small, and it is the difference of the two mod 2^64.
            uint64_t wrapped = 0, high = 0;
            for (size_t i = 0; i < length; ++i) {
                wrapped += rows[w * group_size + i];
                high += rows[w * group_size + i] >> 32;
            }
            return (Wide{high} << 32) + (wrapped - (high << 32));
        };
        if (count == group_size) {
            add_columns<Subtract>([=](size_t w) { return sum_of_row(w, group_size); });
        } else {
            add_columns<Subtract>([=](size_t w) { return sum_of_row(w, count); });
        }
    }

    Hashing hashing_;
    Hasher hasher_;
    std::vector<uint64_t> sum_;
    sdk::Host::Array<uint64_t> scratch_;
};

} // namespace msb::adhash
