// Solana's and folly's lattice hashes. See docs/schemes/lthash.md.
#pragma once

#include "common/expand.hpp"
#include "common/multiset.hpp"
#include "lthash/backend.hpp"

#include <algorithm>

namespace msb::lthash {

/// What does not depend on the element hash. `Self` is the state that derives from it.
template <class Self> class Lattice {
  public:
    template <bool Subtract> void merge(const sdk::Call &call) {
        sums_->merge(format_, sum_, call.other<Self>().sum_, Subtract);
    }
    void save(const sdk::Call &call) const { write(call.output(0, format_.bytes).data()); }
    void load(const sdk::Call &call) { replace(call, "saved state"); }

  private:
    friend Self;

    Lattice(Format format, const SumKernels &sums) : format_(format), sums_(&sums) {}

    static Terms terms(const sdk::Call &call, size_t first, size_t count, bool remove) {
        const int64_t *times = call.multiplicities();
        return {call.items().data() + first, times == nullptr ? nullptr : times + first, count,
                remove};
    }

    void write(uint8_t *out) const { sums_->save(format_, sum_, out); }

    void replace(const sdk::Call &call, const char *what) {
        const sdk::ByteView bytes = sdk::only_item_of_size(call, format_.bytes, what);
        if (format_.counter == Counter::bits20 && has_padding(bytes)) {
            throw sdk::BadInput(std::string("a ") + what +
                                " must have bits 20, 41, 62 and 63 of every 64-bit word clear");
        }
        sums_->load(format_, sum_, bytes.data());
    }

    static bool has_padding(sdk::ByteView bytes) {
        uint64_t seen = 0;
        for (size_t at = 0; at < bytes.size(); at += sizeof seen) {
            uint64_t word;
            std::memcpy(&word, &bytes[at], sizeof word);
            seen |= word;
        }
        return (seen & padding20) != 0;
    }

    Sum sum_{};
    Format format_;
    const SumKernels *sums_;
};

class Solana : public Lattice<Solana> {
  public:
    Solana(sdk::Host, const sdk::Params &, const Backend *backend)
        : Lattice({Counter::bits16, solana_bytes}, backend->blake3_sums), backend_(backend) {}

    template <bool Remove> void update(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            backend_->add_blake3(sum_, terms(call, i, 1, Remove));
        }
    }
    template <bool Remove> void update_batch(const sdk::Call &call) {
        backend_->add_blake3(sum_, terms(call, 0, call.count(), Remove));
    }

    void digest(const sdk::Call &call) const {
        alignas(64) uint8_t state[solana_bytes];
        write(state);
        backend_->blake3({state, sizeof state}, call.output(0, checksum_bytes).data());
    }

  private:
    const Backend *backend_;
};

class Folly : public Lattice<Folly> {
  public:
    Folly(sdk::Host, const sdk::Params &params, Format format, const Backend *backend, Isa isa)
        : Lattice(format, backend->blake2xb_sums), backend_(backend),
          root_(Expander::blake2xb_root(format.bytes, params.bytes("key"), isa)) {}

    template <bool Remove> void update(const sdk::Call &call) {
        for (size_t i = 0; i < call.count(); ++i) {
            uint64_t root[root_words];
            root_.one(call.item(i), reinterpret_cast<uint8_t *>(root));
            backend_->add_blake2xb(format_, sum_, terms(call, i, 1, Remove), root, 1);
        }
    }

    template <bool Remove> void update_batch(const sdk::Call &call) {
        for (size_t first = 0; first < call.count(); first += group_size) {
            const size_t count = std::min(group_size, call.count() - first);
            alignas(64) uint64_t roots[root_words * group_size];
            root_.sliced(call.items().subspan(first, count), roots, group_size);
            backend_->add_blake2xb(format_, sum_, terms(call, first, count, Remove), roots,
                                   group_size);
        }
    }

    // folly's checksum is the whole state.
    void digest(const sdk::Call &call) const { save(call); }
    void decode(const sdk::Call &call) { replace(call, "digest"); }

  private:
    /// A batch hashes the roots of `group_size` elements at once.
    static constexpr size_t root_words = 8, group_size = 32;

    const Backend *backend_;
    Expander root_;
};

} // namespace msb::lthash
