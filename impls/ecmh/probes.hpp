// The operations of the paper's low-level tables, on the kernel that `add` uses.
#pragma once

#include "ecmh/engine.hpp"

namespace msb::ecmh {

/// Those that give field elements come first, and those that take points last.
enum class Probe : uint8_t {
    field_multiply,
    field_square,
    field_multi_square,
    inversion_steps,
    field_invert,
    field_qs,
    encode,
    encode_try_increment,
    point_add,
    point_double,
    compress,
    decompress
};

struct ProbeOptions {
    static constexpr int max_tables = 8;

    Coordinates coordinates;
    int table_bits;
    /// What each of inversion_steps does besides a product: squarings, and a look-up in one of so
    /// many tables.
    int squarings;
    int tables;
    /// Outputs the last result, so that the work can be checked.
    bool show_result;
};

/// Cycles through a fixed pool of pseudorandom operands, large enough to read tables evenly.
class Probes {
  public:
    Probes(sdk::Host host, FieldId field, Layout layout, const Engine &engine, ProbeOptions options,
           Masks *masks);

    /// Does the work call.count() times, going on in the pool from where the last call stopped.

    void run(Probe probe, const sdk::Call &call);

  private:
    static constexpr size_t pool = 1024;

    void prepare_tables();
    void prepare_points();
    void run_range(Probe probe, size_t first, size_t count);
    void write_result(Probe probe, size_t index, const sdk::Call &call) const;

    sdk::Host host_;
    FieldId field_;
    Layout layout_;
    const Engine &engine_;
    ProbeOptions options_;
    Masks *masks_;
    size_t words_;
    size_t bytes_;
    std::vector<StoredMap> tables_;
    InversionStep steps_[max_inversion_steps]{};
    std::vector<uint64_t> elements_; // One more than the pool, for the last product
    std::vector<uint64_t> solvable_; // e^2 + e for each element e
    std::vector<uint64_t> affine_;   // The point of each element
    std::vector<Point> sums_;        // The sum of those points up to each
    std::vector<uint8_t> digests_;   // Of each sum
    std::vector<uint64_t> results_;
    uint64_t last_[2 * max_words]{};
    uint8_t digest_[8 * max_words]{};
    Point point_;
    size_t next_ = 0;
};

} // namespace msb::ecmh
