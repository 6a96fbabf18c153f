// A symmetric accumulator: each element marks some bits of an array, and verifies if all of its
// bits are marked. Witnesses are empty.
//
// Indices says which bits. It has a constructor (k, const Kind &, what that Kind makes), and:
//   Kind                                   HashKind or XofKind
//   all_of_vartime(element, bits, visit)   Whether `visit` is true of all the element's indices
//                                          below `bits`. Stops at the first false
//   Shape::max_capacity
//   Shape::marks_are_zeros                 Whether the value shows a marked bit as 0
//   Shape::bytes_for(capacity, k)          The size for a false-positive rate of 2^-k
//   Shape::capacity_of(bytes, k)           The largest capacity whose size fits, or 0
//   Shape::most_marks(bytes, k)            More marks than this show that the capacity is exceeded
#pragma once

#include "accumulator/hash.hpp"
#include "accumulator/saved.hpp"
#include "bloom/bits.hpp"

namespace msb::bloom {

/// Its saved states may hold up to k marks for each element of the capacity, and must always load.
inline constexpr std::string_view scheme_with_overfull_saved_states = "bloom-128-sha256";

template <class Indices> class Filter {
  public:
    using Shape = typename Indices::Shape;
    using Kind = typename Indices::Kind;

    Filter(sdk::Host host, const sdk::Params &params, const std::string &id, uint32_t k,
           const Kind &kind)
        : k_(k), fixed_capacity_(params.integer("capacity", 0, 1, Shape::max_capacity)),
          loads_overfull_(id == scheme_with_overfull_saved_states),
          envelope_(id, key_check(kind, params)), indices_(k, kind, kind.make(params)), bits_(host),
          draft_(host) {
        draft_.reset(Shape::bytes_for(std::max<uint64_t>(fixed_capacity_, 1), k_));
        adopt_draft(0, limits_of(draft_.bytes()));
    }

    void build(const sdk::Call &call) {
        const std::vector<std::string_view> items = distinct_items(call);
        const uint64_t wanted = std::clamp<uint64_t>(items.size(), 1, Shape::max_capacity);
        const size_t bytes = Shape::bytes_for(fixed_capacity_ != 0 ? fixed_capacity_ : wanted, k_);
        const Limits limits = limits_of(bytes);
        if (items.size() > limits.capacity) refuse_too_many(limits);
        draft_.reset(bytes);
        for (const std::string_view item : items) {
            indices_.all_of_vartime(accumulator::bytes_of(item), draft_.size(), [&](uint64_t i) {
                draft_.set(i);
                return true;
            });
        }
        if (draft_.ones() > limits.marks) refuse_too_marked(limits);
        adopt_draft(items.size(), limits);
    }

    void digest(const sdk::Call &call) const {
        bits_.write(call.output(0, bits_.bytes()).data(), flip);
    }

    void witness(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            if (!contains(call.item(i))) throw sdk::BadInput("only a member has a witness");
            call.write(i, {});
        }
    }

    void verify(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            call.verdict(i, call.extra(i).empty() && contains(call.item(i)));
        }
    }

    void add(const sdk::Call &call) {
        uint64_t count = count_;
        size_t changed = 0;
        for (size_t i = 0; i < call.count(); ++i) {
            const size_t before = changed;
            indices_.all_of_vartime(call.item(i), bits_.size(), [&](uint64_t index) {
                if (changed == undo_.size()) undo_.resize(2 * changed + k_);
                undo_[changed] = index;
                changed += bits_.set(index);
                return true;
            });
            if (changed == before) continue; // A member, as far as the filter can tell
            if (++count <= limits_.capacity && bits_.ones() <= limits_.marks) continue;
            for (const uint64_t index : std::span(undo_).first(changed)) bits_.clear(index);
            if (count > limits_.capacity) refuse_too_many(limits_);
            refuse_too_marked(limits_);
        }
        count_ = count;
    }

    void decode(const sdk::Call &call) { replace_by(call.only_item(), false); }

    void save(const sdk::Call &call) const {
        const accumulator::ByteSpan body = accumulator::Envelope::reserve(call, bits_.bytes());
        bits_.write(body.data(), flip);
        envelope_.seal(body);
    }

    void load(const sdk::Call &call) {
        replace_by(envelope_.open(call.only_item()), loads_overfull_);
    }

    void fill(const sdk::Call &call) const {
        uint8_t *out = call.output(0, 2 * sizeof(uint64_t)).data();
        accumulator::store_big_endian(bits_.ones(), out);
        accumulator::store_big_endian(bits_.size(), out + sizeof(uint64_t));
    }

  private:
    static constexpr uint8_t flip = Shape::marks_are_zeros ? 0xff : 0;

    struct Limits {
        uint64_t capacity = 0;
        uint64_t marks = 0;
    };

    /// Ties a saved state to its key. No index comes from the empty message.
    static accumulator::Bytes key_check(const accumulator::HashKind &kind,
                                        const sdk::Params &params) {
        accumulator::Bytes check(kind.keyed ? kind.bytes : 0);
        if (kind.keyed) kind.make(params)->digest({}, check.data());
        return check;
    }
    static accumulator::Bytes key_check(const accumulator::XofKind &, const sdk::Params &) {
        return {};
    }

    static std::vector<std::string_view> distinct_items(const sdk::Call &call) {
        std::vector<std::string_view> items;
        items.reserve(call.count());
        for (const msb_bytes &item : call.items()) {
            items.emplace_back(reinterpret_cast<const char *>(item.data), item.size);
        }
        std::ranges::sort(items);
        items.erase(std::unique(items.begin(), items.end()), items.end());
        return items;
    }

    [[noreturn]] static void refuse_too_many(const Limits &limits) {
        throw sdk::BadInput("the filter would be overfull: it has a capacity of " +
                            std::to_string(limits.capacity) +
                            " elements, which the parameter capacity sets");
    }
    [[noreturn]] static void refuse_too_marked(const Limits &limits) {
        throw sdk::BadInput("the filter would be overfull: more of its bits would be used than its "
                            "capacity of " +
                            std::to_string(limits.capacity) + " elements allows");
    }

    [[nodiscard]] Limits limits_of(size_t bytes) const {
        return {Shape::capacity_of(bytes, k_), Shape::most_marks(bytes, k_)};
    }

    [[nodiscard]] bool contains(sdk::ByteView element) {
        return indices_.all_of_vartime(element, bits_.size(),
                                       [&](uint64_t index) { return bits_.test(index); });
    }

    void replace_by(sdk::ByteView value, bool may_be_overfull) {
        const Limits limits = limits_of(value.size());
        const uint64_t room = fixed_capacity_ != 0 ? fixed_capacity_ : limits.capacity;
        if (room == 0 || value.size() != Shape::bytes_for(room, k_)) {
            throw sdk::BadInput(std::to_string(value.size()) +
                                " bytes is not the size of a filter of " +
                                (fixed_capacity_ != 0 ? "capacity " + std::to_string(room)
                                                      : std::string("any capacity")));
        }
        draft_.assign(value, flip);
        if (draft_.ones() > (may_be_overfull ? limits.capacity * k_ : limits.marks)) {
            refuse_too_marked(limits);
        }
        adopt_draft(0, limits);
    }

    void adopt_draft(uint64_t count, const Limits &limits) {
        std::swap(bits_, draft_);
        count_ = count;
        limits_ = limits;
    }

    uint32_t k_;
    uint64_t fixed_capacity_; ///< 0 if each set or value brings its own size
    bool loads_overfull_;
    accumulator::Envelope envelope_;
    Indices indices_;
    Bits bits_; ///< A marked bit is 1
    Limits limits_;
    /// The elements seen. A value does not tell its own, so for those only the marks can be
    /// limited.
    uint64_t count_ = 0;

    // A refusal must leave the state alone, and overfilling may show only once the bits are marked.
    Bits draft_;
    std::vector<uint64_t> undo_;
};

} // namespace msb::bloom
