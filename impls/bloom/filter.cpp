#include "bloom/filter.hpp"

namespace msb::bloom {
namespace {

using sdk::BadInput;

constexpr int64_t max_capacity = 100'000'000;

std::vector<std::string_view> distinct_items(const sdk::Call &call) {
    std::vector<std::string_view> items;
    items.reserve(call.count());
    for (const msb_bytes &item : call.items()) {
        items.emplace_back(reinterpret_cast<const char *>(item.data), item.size);
    }
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    return items;
}

} // namespace

Filter::Filter(sdk::Host host, const sdk::Params &params, const std::string &id, uint32_t k,
               const accumulator::HashKind &hash)
    : k_(k), fixed_capacity_(params.integer("capacity", 0, 1, max_capacity)), envelope_(id, {}),
      indices_(k, hash.make(params)), bits_(host), draft_(host), undo_(k) {
    bits_.reset(bytes_for(std::max<uint64_t>(fixed_capacity_, 1), k_));
}

void Filter::build(const sdk::Call &call) {
    const std::vector<std::string_view> items = distinct_items(call);
    const uint64_t room = fixed_capacity_ != 0 ? fixed_capacity_ : items.size();
    draft_.reset(bytes_for(std::max<uint64_t>(room, 1), k_));
    for (const std::string_view item : items) {
        indices_.all_of_vartime(accumulator::bytes_of(item), draft_.size(), [&](uint64_t index) {
            draft_.set(index);
            return true;
        });
    }
    adopt_draft();
}

void Filter::digest(const sdk::Call &call) const { call.write(0, bits_.bytes()); }

void Filter::witness(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        if (!contains(call.item(i))) throw BadInput("only a member has a witness");
        call.write(i, {});
    }
}

void Filter::verify(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        call.verdict(i, call.extra(i).empty() && contains(call.item(i)));
    }
}

void Filter::add(const sdk::Call &call) {
    size_t changed = 0;
    for (size_t i = 0; i < call.count() && !overfull(bits_); ++i) {
        if (undo_.size() < changed + k_) undo_.resize(changed + k_);
        indices_.all_of_vartime(call.item(i), bits_.size(), [&](uint64_t index) {
            undo_[changed] = index;
            changed += bits_.set(index);
            return true;
        });
    }
    if (overfull(bits_)) {
        for (const uint64_t index : std::span(undo_).first(changed)) bits_.clear(index);
        refuse_overfull(bits_);
    }
}

void Filter::decode(const sdk::Call &call) { replace_by(call.only_item()); }

void Filter::save(const sdk::Call &call) const {
    const accumulator::ByteSpan body = accumulator::Envelope::reserve(call, bits_.bytes().size());
    std::ranges::copy(bits_.bytes(), body.data());
    envelope_.seal(body);
}

void Filter::load(const sdk::Call &call) { replace_by(envelope_.open(call.only_item())); }

void Filter::fill(const sdk::Call &call) const {
    uint8_t *out = call.output(0, 2 * sizeof(uint64_t)).data();
    accumulator::store_big_endian(bits_.ones(), out);
    accumulator::store_big_endian(bits_.size(), out + sizeof(uint64_t));
}

bool Filter::contains(ByteView element) {
    return indices_.all_of_vartime(element, bits_.size(),
                                   [&](uint64_t index) { return bits_.test(index); });
}

uint64_t Filter::capacity(const Bits &bits) const { return capacity_of(bits.bytes().size(), k_); }

// No set within the capacity has this many bits. The test needs nothing but the bits, so every way
// of reaching a value gets the same answer.
bool Filter::overfull(const Bits &bits) const { return bits.ones() > capacity(bits) * k_; }

void Filter::refuse_overfull(const Bits &bits) const {
    throw BadInput("the filter would be overfull: more bits would be set than its capacity of " +
                   std::to_string(capacity(bits)) + " elements allows");
}

void Filter::replace_by(ByteView value) {
    const uint64_t room = fixed_capacity_ != 0 ? fixed_capacity_ : capacity_of(value.size(), k_);
    if (room == 0 || value.size() != bytes_for(room, k_)) {
        throw BadInput(std::to_string(value.size()) + " bytes is not the size of a filter of " +
                       (fixed_capacity_ != 0 ? "capacity " + std::to_string(room)
                                             : std::string("any capacity")));
    }
    draft_.assign(value);
    adopt_draft();
}

void Filter::adopt_draft() {
    if (overfull(draft_)) refuse_overfull(draft_);
    std::swap(bits_, draft_);
}

} // namespace msb::bloom
