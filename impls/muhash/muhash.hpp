// MuHash over any prime and any Montgomery arithmetic. See docs/schemes/muhash.md.
//
// A ring does arithmetic modulo p with a Montgomery constant R of its own choice:
//   Ring(p)
//   Value               Copyable. It need not be fully reduced.
//   r_bits()            R is 2 to this power, which may be 0.
//   read(value, words)  From words below p. A default-constructed Value may be read into.
//   write(value, words) To words below p.
//   multiply(a, b)      a = a b / R. `b` may be `a`.
//   invert(a)           a = 1 / a.
#pragma once

#include "common/expand.hpp"
#include "common/multiset.hpp"
#include "muhash/lanes.hpp"

#include <algorithm>
#include <array>

namespace msb::muhash {

/// Bitcoin has a `Hasher` of its own. So do tests, to reach factors that no known element expands
/// to.
template <class Ring, class Hasher = Expander> class MuHash {
    using Value = typename Ring::Value;
    using Call = sdk::Call;

  public:
    /// Without `lanes`, elements are hashed and multiplied strictly one after another.
    MuHash(sdk::Host host, const sdk::Params &params, const Modulus *modulus, Isa isa,
           LaneKernelsFor lanes)
        : p_(modulus->p), hasher_(bytes(), params.bytes("key"), isa), ring_(p_), words_(p_.size()) {
        if (lanes != nullptr) lanes_.emplace(host, p_, lanes(modulus->bits));
        ring_.read(r_squared_, power_of_two(2 * ring_.r_bits(), p_));
        words_[0] = 1;
        for (Product &side : sides_) ring_.read(side.value, words_);
    }

    template <bool Remove> void update(const Call &call) {
        for (size_t i = 0; i < call.count(); ++i) apply(call.item(i), call.multiplicity(i), Remove);
    }

    template <bool Remove> void update_batch(const Call &call) {
        if (!lanes_) return update<Remove>(call);
        apply_all(call, 1, Remove);
        if (call.multiplicities() == nullptr) return;
        apply_all(call, -1, !Remove);
        for (size_t i = 0; i < call.count(); ++i) {
            const int64_t times = call.multiplicity(i);
            if (times != 1 && times != -1) apply(call.item(i), times, Remove);
        }
    }

    template <bool Subtract> void merge(const Call &call) {
        merge_with(call.other<MuHash>(), Subtract);
    }

    void merge_with(const MuHash &other, bool subtract) {
        if (&other != this) return combine(other.sides_, subtract);
        combine(Sides(sides_), subtract);
    }

    void digest(const Call &call) { write_quotient(call.output(0, bytes()).data()); }

    /// The numerator over the denominator, in as many bytes as p has.
    void write_quotient(uint8_t *out) {
        // Only the difference of the two counts matters, so settle it on the side that has more.
        Sides sides = sides_;
        const uint64_t common = std::min(sides[0].owed, sides[1].owed);
        for (Product &side : sides) {
            side.owed -= common;
            settle(side);
        }
        ring_.invert(sides[1].value);
        ring_.multiply(sides[0].value, sides[1].value);
        ring_.multiply(sides[0].value, r_squared_);
        write(sides[0].value, out);
    }

    void save(const Call &call) {
        uint8_t *out = call.output(0, 2 * bytes()).data();
        for (Product side : sides_) {
            settle(side);
            write(side.value, out);
            out += bytes();
        }
    }

    void load(const Call &call) {
        restore(sdk::only_item_of_size(call, 2 * bytes(), "saved state"));
    }

    /// Takes what `save` outputs.
    void restore(sdk::ByteView saved) {
        sides_ = Sides{parse(saved.first(bytes()), "numerator"),
                       parse(saved.last(bytes()), "denominator")};
    }

    void decode(const Call &call) {
        std::vector<uint8_t> one(bytes());
        one[0] = 1;
        const sdk::ByteView given = sdk::only_item_of_size(call, bytes(), "digest");
        sides_ = Sides{parse(given, "digest"), parse(one, "denominator")};
    }

  private:
    /// Stands for value 2^owed. Each multiplication by a plain factor leaves one more R owed, which
    /// is cheaper than bringing every factor into Montgomery form.
    struct Product {
        Value value{};
        uint64_t owed = 0;
    };
    /// The numerator and the denominator.
    using Sides = std::array<Product, 2>;

    [[nodiscard]] size_t bytes() const { return 8 * p_.size(); }

    void apply(sdk::ByteView element, int64_t times, bool remove) {
        if (times == 0) return;
        auto *out = reinterpret_cast<uint8_t *>(words_.data());
        if (!lanes_) {
            hasher_.one_serially(element, out);
        } else {
            hasher_.one(element, out);
        }
        // Negating after the cast is right for the most negative count too.
        const auto bits = static_cast<uint64_t>(times);
        apply_words(sides_[remove != (times < 0)], times < 0 ? -bits : bits);
    }

    void apply_words(Product &side, uint64_t times) {
        make_factor_vartime(words_, p_);
        ring_.read(factor_, words_);
        if (times == 1) {
            ring_.multiply(side.value, factor_);
            side.owed += ring_.r_bits();
        } else {
            ring_.multiply(factor_, r_squared_);
            multiply_by_power_vartime(side.value, factor_, times);
        }
    }

    /// Multiplies a side by the items whose multiplicity is `times`, each once.
    void apply_all(const Call &call, int64_t times, bool side) {
        std::array<msb_bytes, Lanes::group_size> group{};
        size_t waiting = 0;
        const auto one_by_one = [&](size_t count) {
            for (size_t i = 0; i < count; ++i) apply(sdk::view(group[i]), 1, side);
        };
        for (size_t i = 0; i < call.count(); ++i) {
            if (call.multiplicity(i) != times) continue;
            group[waiting++] = call.items()[i];
            if (waiting < group.size()) continue;
            waiting = 0;
            hasher_.sliced(group, lanes_->factors(), group.size());
            if (!lanes_->take_factors_vartime()) one_by_one(group.size());
        }
        one_by_one(waiting);

        if (lanes_->empty()) return;
        for (size_t lane = 0; lane < lanes_->width(); ++lane) {
            lanes_->product(lane, words_);
            apply_words(sides_[side], 1);
        }
        sides_[side].owed += lanes_->reset();
    }

    void combine(const Sides &others, bool subtract) {
        for (size_t i = 0; i < 2; ++i) {
            Product &side = sides_[i];
            const Product &other = others[i ^ subtract];
            ring_.multiply(side.value, other.value);
            side.owed += other.owed + ring_.r_bits();
            // Merging can double a count, so keep it far from overflow.
            if (side.owed >> 62 != 0) settle(side);
        }
    }

    /// Multiplies `value` by x^exponent, where `base` is x R. It uses `base` up.
    void multiply_by_power_vartime(Value &value, Value &base, uint64_t exponent) {
        for (; exponent != 0; exponent >>= 1) {
            if ((exponent & 1) != 0) ring_.multiply(value, base);
            if (exponent != 1) ring_.multiply(base, base);
        }
    }

    void settle(Product &side) {
        if (side.owed == 0) return;
        uint64_t powers_of_r = side.owed / ring_.r_bits();
        // Lanes with an R of their own leave a remainder.
        if (const size_t rest = side.owed % ring_.r_bits(); rest != 0) {
            ring_.read(factor_, power_of_two(rest, p_));
            ring_.multiply(side.value, factor_);
            ++powers_of_r;
        }
        factor_ = r_squared_;
        multiply_by_power_vartime(side.value, factor_, powers_of_r);
        side.owed = 0;
    }

    void write(const Value &value, uint8_t *out) {
        ring_.write(value, words_);
        std::memcpy(out, words_.data(), bytes());
    }

    Product parse(sdk::ByteView number, const std::string &what) {
        std::memcpy(words_.data(), number.data(), bytes());
        if (is_zero_vartime(words_))
            throw sdk::BadInput("the " + what + " is zero modulo the prime");
        if (!is_below_vartime(words_, p_)) {
            throw sdk::BadInput("the " + what + " is not below the modulus");
        }
        Product parsed;
        ring_.read(parsed.value, words_);
        return parsed;
    }

    const Words &p_;
    Hasher hasher_;
    Ring ring_;
    Sides sides_;
    Value r_squared_;

    // Scratch space.
    Value factor_;
    Words words_;
    std::optional<Lanes> lanes_;
};

} // namespace msb::muhash
