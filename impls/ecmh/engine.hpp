// One curve on one back end: its kernels and their tables. It is immutable, and states share it.
#pragma once

#include "ecmh/backend.hpp"
#include "ecmh/curves.hpp"

namespace msb::ecmh {

/// A vector of points is 2 * words rows of `lanes` words: see LaneKernel.
struct LaneShape {
    size_t lanes = 0;
    size_t vector_words = 0;
    /// The most accumulators of a state, and so the most elements that share an inversion.
    size_t capacity = 0;
};

class Engine {
  public:
    /// `half_trace_bits` is the block size of the half-trace's table, where there is one.
    Engine(sdk::Host host, const Curve &curve, const Backend &backend,
           int half_trace_bits = default_block_bits);

    /// The process's one engine with these arguments, built on first use.
    static const Engine &shared(sdk::Host host, const Curve &curve, const Backend &backend,
                                int half_trace_bits);

    [[nodiscard]] const FieldSpec &field() const { return fields[curve_.field]; }
    [[nodiscard]] const PointKernel &points() const { return *points_; }
    /// Null if the back end has none.
    [[nodiscard]] const LaneKernel *lanes() const { return lanes_.get(); }
    [[nodiscard]] const LaneShape &shape() const { return shape_; }

    /// Secret random points, one for each accumulator to start from.
    [[nodiscard]] const uint64_t *offsets() const { return offsets_.get(); }
    /// The sum of the first `vectors` vectors of them.
    [[nodiscard]] const Point &offset_sum(size_t vectors) const { return offset_sums_[vectors]; }
    [[nodiscard]] Point lane_point(const uint64_t *vector, size_t lane) const;
    /// sum += every lane of a vector
    void add_lanes(Point &sum, const uint64_t *vector) const;

    [[nodiscard]] Point negated(Point point) const;
    /// Writes FieldSpec::bytes bytes.
    void compress(const Point &point, uint8_t *out, Masks *masks) const;
    /// Throws BadInput unless `bytes` is what `compress` writes for some point.
    [[nodiscard]] Point decompress_vartime(sdk::ByteView bytes) const;

  private:
    LinearMap keep(StoredMap map);
    void draw_offsets(sdk::Host host);

    Curve curve_;
    std::vector<StoredMap> maps_;
    std::unique_ptr<PointKernel> points_;
    std::unique_ptr<LaneKernel> lanes_;
    LaneShape shape_;
    sdk::Host::Array<uint64_t> offsets_;
    std::vector<Point> offset_sums_;
};

/// Masks with a fresh seed from the host.
Masks seeded_masks(sdk::Host host);

} // namespace msb::ecmh
