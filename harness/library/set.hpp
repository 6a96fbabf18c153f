// A multiset hash or an accumulator as its users see it. The C library and `digest` share it.
#pragma once

#include "core/state.hpp"
#include "library/elements.hpp"
#include "library/saved.hpp"

namespace msb {

enum class Sign { add, remove };

/// Methods throw UsageError or Refusal for bad input, and then leave the set as it was.
class Set {
  public:
    static constexpr size_t default_batch = 1024;

    /// A `batch` of 1 hashes elements one at a time.
    Set(const Recipe &recipe, Host &host, size_t batch = default_batch);

    [[nodiscard]] const Recipe &recipe() const { return recipe_; }
    [[nodiscard]] bool is_multiset() const { return recipe_.impl->kind == MSB_KIND_MULTISET_HASH; }
    /// Throws UsageError unless the scheme is of this kind, or has this operation.
    void require_kind(uint32_t kind) const;
    void require(std::string_view operation) const;

    /// A multiset hash buffers it.
    void update(Sign sign, msb_bytes element, int64_t multiplicity = 1);
    /// `multiplicities` is empty if all are 1.
    void update(Sign sign, std::span<const msb_bytes> elements,
                std::span<const int64_t> multiplicities);
    void update_packed(Sign sign, const uint8_t *elements, size_t element_size, size_t count,
                       std::span<const int64_t> multiplicities);
    void merge(Sign sign, Set &other);
    /// Merges a share of the same input, and takes its warnings over.
    void absorb(Set &share);

    /// The first output of any operation, after all that was buffered.
    Bytes call(std::string_view operation, const Inputs &inputs = {});
    /// The same for an operation that changes the state and has no output.
    void apply(std::string_view operation, const Inputs &inputs);

    Saved save();
    void load(const Saved &saved);
    Set copy();
    /// Of the same recipe. It does not repeat the warning about the scheme.
    [[nodiscard]] Set empty_twin() const;

    /// Those that were not taken yet, the oldest first.
    std::vector<std::string> &warnings() { return warnings_; }

  private:
    void admit(Sign sign, std::span<const int64_t> multiplicities);
    void hash(Sign sign, std::span<const msb_bytes> elements,
              std::span<const int64_t> multiplicities);
    void flush(Sign sign, Elements &waiting);
    void flush();
    void require_whole() const;

    Recipe recipe_;
    Host *host_;
    size_t batch_;
    State state_;
    bool removes_;
    /// Plain batches are the fastest, so those with multiplicities wait apart.
    struct Waiting {
        Elements plain, counted;
    } waiting_[2];
    bool spoiled_ = false;
    int64_t multiplicity_bits_ = 0; ///< 0 if none can wrap, or that was already said
    std::vector<std::string> warnings_;
};

/// The request, with the scheme and the parameters of the state where it names none.
Request completed(Request request, const Identity &saved);

} // namespace msb
