// A state that lives in the crate, behind the table that crate/src/table.rs fills in.
#pragma once

#include "common/multiset.hpp"

namespace msb::peers {

constexpr size_t digest_bytes = 32;

/// A state comes from the same table's `create`, and `other` is not `state`. Buffers have
/// digest_bytes or state_bytes. A panic comes back as MSB_FAILED.
struct Table {
    size_t state_bytes;
    msb_status (*create)(void **state);
    void (*destroy)(void *state);
    msb_status (*update)(void *state, const msb_bytes *items, const int64_t *multiplicities,
                         size_t count, bool remove);
    msb_status (*merge)(void *state, const void *other, bool subtract);
    msb_status (*digest)(const void *state, uint8_t *out);
    msb_status (*save)(const void *state, uint8_t *out);
    msb_status (*load)(void *state, const uint8_t *saved);
};

extern "C" const Table msb_peer_solana, msb_peer_dalek;

class Peer {
    using Call = sdk::Call;

  public:
    Peer(sdk::Host, const sdk::Params &, const Table *table)
        : table_(table), state_(create(*table), table->destroy) {}

    template <bool Remove> void update(const Call &call) {
        check(table_->update(state_.get(), call.items().data(), call.multiplicities(), call.count(),
                             Remove));
    }
    /// No peer shares work between elements.
    template <bool Remove> void update_batch(const Call &call) { update<Remove>(call); }

    template <bool Subtract> void merge(const Call &call) {
        check(table_->merge(state_.get(), call.other<Peer>().state_.get(), Subtract));
    }
    void digest(const Call &call) const {
        check(table_->digest(state_.get(), call.output(0, digest_bytes).data()));
    }
    void save(const Call &call) const {
        check(table_->save(state_.get(), call.output(0, table_->state_bytes).data()));
    }
    void load(const Call &call) {
        const auto saved = sdk::only_item_of_size(call, table_->state_bytes, "saved state");
        check(table_->load(state_.get(), saved.data()));
    }

  private:
    static void check(msb_status status) {
        if (status == MSB_BAD_INPUT) throw sdk::BadInput("the saved state is not a valid encoding");
        if (status != MSB_OK) throw std::runtime_error("the peer's code panicked");
    }

    static void *create(const Table &table) {
        void *state = nullptr;
        check(table.create(&state));
        return state;
    }

    const Table *table_;
    std::unique_ptr<void, void (*)(void *)> state_;
};

} // namespace msb::peers
