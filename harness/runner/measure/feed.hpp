// The state and the inputs that an operation's flags ask for.
#pragma once

#include "measure/pool.hpp"

#include <optional>

namespace msb {

class Feed {
  public:
    using Items = std::span<const msb_bytes>;

    Feed(Factory factory, Case spec);

    /// A state as the operation must find it.
    /// Each `variant` of a multiset hash's set holds slightly different elements.
    [[nodiscard]] State fresh_state(uint8_t variant = 0) const;

    /// How many items one call gets, at least.
    [[nodiscard]] size_t width() const { return width_; }
    /// How many such calls use every input once.
    [[nodiscard]] size_t steps() const { return width_ == 0 ? 1 : items_.size() / width_; }
    [[nodiscard]] Inputs inputs(size_t step) const;
    /// What `items_from` was given, item by item.
    [[nodiscard]] const ByteList &origins() const { return origins_; }

  private:
    void make_pools(const Case &spec);
    /// The lists of a stash. The last three are empty unless inputs are derived.
    enum Part { seed, snapshot, derived_items, derived_extras, origin, parts };
    std::vector<ByteList> set_up(const Case &spec);
    void derive_inputs(State &state, const Case &spec, ByteList &items, ByteList &extras);
    Bytes produce(State &state, const msb_operation &source, const Bytes &item, size_t index);
    Bytes item_for(State &state, const msb_operation &operation, const Bytes &raw, size_t index);

    Factory factory_;
    const Impl &impl_;
    const msb_operation &operation_;
    size_t width_;
    Pool elements_, other_elements_, derived_items_, derived_extras_;
    Items set_, items_;
    ByteList origins_;
    bool whole_set_is_affordable_ = true;
    std::map<std::string, ByteList> whole_set_outputs_;
    std::optional<State> other_;
    std::optional<Bytes> saved_;
};

} // namespace msb
