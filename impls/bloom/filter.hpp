// A Bloom filter as an accumulator. Its witnesses are empty.
#pragma once

#include "accumulator/saved.hpp"
#include "bloom/bits.hpp"
#include "bloom/indices.hpp"

namespace msb::bloom {

class Filter {
  public:
    Filter(sdk::Host host, const sdk::Params &params, const std::string &id, uint32_t k,
           const accumulator::HashKind &hash);

    void build(const sdk::Call &call);
    void digest(const sdk::Call &call) const;
    void witness(const sdk::Call &call);
    void verify(const sdk::Call &call);
    void add(const sdk::Call &call);
    void decode(const sdk::Call &call);
    void save(const sdk::Call &call) const;
    void load(const sdk::Call &call);
    void fill(const sdk::Call &call) const;

  private:
    [[nodiscard]] bool contains(ByteView element);
    [[nodiscard]] uint64_t capacity(const Bits &bits) const;
    [[nodiscard]] bool overfull(const Bits &bits) const;
    [[noreturn]] void refuse_overfull(const Bits &bits) const;
    void replace_by(ByteView value);
    void adopt_draft();

    uint32_t k_;
    uint64_t fixed_capacity_; ///< 0 if each set or value brings its own size
    accumulator::Envelope envelope_;
    Indices indices_;
    Bits bits_;

    // A refusal must leave the state alone, and overfilling shows only once the bits are set.
    Bits draft_;
    std::vector<uint64_t> undo_;
};

} // namespace msb::bloom
