#include "ecmh/engine.hpp"

#include "ecmh/setup.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace msb::ecmh {

LaneKernel::~LaneKernel() = default;

namespace {

constexpr uint8_t top_bit = 0x80;

/// More accumulators share an inversion more widely, until they fall out of the cache. A toy curve
/// has so few points that more would always meet a zero denominator.
size_t most_accumulators(const FieldSpec &field, size_t lanes) {
    if (field.m < 64) return 2 * lanes;
    return field.words <= 4 ? 1024 : 512;
}

} // namespace

Masks seeded_masks(sdk::Host host) {
    uint8_t seed[Masks::seed_bytes];
    host.random(seed);
    return Masks(seed);
}

Engine::Engine(sdk::Host host, const Curve &curve, const Backend &backend, int half_trace_bits)
    : curve_(curve) {
    using Scale = Constants::Scale;
    const Constants constants(curve);
    const CurveSetup setup =
        setup_with_tables(host, constants, backend.point_layout, (*backend.tunings)[curve.field],
                          half_trace_bits, maps_);
    points_ = backend.points(setup);

    if (backend.lanes == nullptr) return;
    Frame frame = constants.frame(Scale::d);
    frame.half_trace = keep({host, field(), constants.half_trace(Scale::d), backend.lane_layout});
    lanes_ = backend.lanes(setup, frame, *points_);
    const size_t count = lanes_->lanes();
    shape_ = {count, 2 * field().words * count, most_accumulators(field(), count)};
    draw_offsets(host);
}

const Engine &Engine::shared(sdk::Host host, const Curve &curve, const Backend &backend,
                             int half_trace_bits) {
    using Engines = std::map<std::tuple<const Curve *, const Backend *, int>, Engine>;
    static std::mutex mutex;
    // Never destroyed: at exit, the host that lent the memory may be gone already.
    static Engines &engines = *new Engines;
    const std::scoped_lock lock(mutex);
    return engines
        .try_emplace({&curve, &backend, half_trace_bits}, host, curve, backend, half_trace_bits)
        .first->second;
}

LinearMap Engine::keep(StoredMap map) { return maps_.emplace_back(std::move(map)).view(); }

void Engine::draw_offsets(sdk::Host host) {
    const size_t vectors = shape_.capacity / shape_.lanes;
    offsets_ = host.array<uint64_t>(vectors * shape_.vector_words);
    const auto scratch = host.array<uint64_t>(vectors * shape_.vector_words);
    std::vector<uint64_t> w(shape_.capacity * field().words);
    Masks masks = seeded_masks(host);
    do {
        masks.fill(w.data(), w.size());
    } while (
        !lanes_->encode(w.data(), shape_.capacity, vectors, offsets_.get(), scratch.get(), &masks));

    offset_sums_.resize(vectors + 1);
    for (size_t v = 0; v < vectors; ++v) {
        offset_sums_[v + 1] = offset_sums_[v];
        add_lanes(offset_sums_[v + 1], offsets_.get() + v * shape_.vector_words);
    }
}

Point Engine::lane_point(const uint64_t *vector, size_t lane) const {
    const size_t words = field().words;
    Limbs x{}, y{};
    for (size_t i = 0; i < words; ++i) {
        x.w[i] = vector[i * shape_.lanes + lane];
        y.w[i] = vector[(words + i) * shape_.lanes + lane];
    }
    return points_->from_lane(x, y);
}

void Engine::add_lanes(Point &sum, const uint64_t *vector) const {
    for (size_t lane = 0; lane < shape_.lanes; ++lane) points_->add(sum, lane_point(vector, lane));
}

Point Engine::negated(Point point) const {
    for (int i = 0; i < field().words; ++i) point.lambda.w[i] ^= point.z.w[i];
    return point;
}

void Engine::compress(const Point &point, uint8_t *out, Masks *masks) const {
    const FieldSpec &f = field();
    uint64_t affine[2 * max_words] = {};
    if (point.kind == Kind::ordinary) points_->normalize(point, affine, masks);
    if (point.kind == Kind::order_two) affine[f.words] = 1;
    for (int i = 0; i < f.degree; ++i) {
        std::memcpy(out + i * f.base_bytes, affine + i * f.base_words, f.base_bytes);
    }
    out[f.bytes - 1] |= (affine[f.words] & 1) * top_bit;
}

Point Engine::decompress_vartime(sdk::ByteView bytes) const {
    const FieldSpec &f = field();
    if (bytes.size() != static_cast<size_t>(f.bytes)) {
        throw sdk::BadInput("a digest on " + std::string(curve_.name) + " has " +
                            std::to_string(f.bytes) + " bytes, not " +
                            std::to_string(bytes.size()));
    }
    uint8_t plain[8 * max_words];
    std::ranges::copy(bytes, plain);
    const bool bit = (bytes.back() & top_bit) != 0;
    plain[f.bytes - 1] &= ~top_bit;

    Limbs x{};
    for (int i = 0; i < f.degree; ++i) {
        const uint8_t *coordinate = plain + i * f.base_bytes;
        if (coordinate[f.base_bytes - 1] >> f.m % 8 != 0) {
            throw sdk::BadInput("the digest has bits set outside the field");
        }
        std::memcpy(x.w + i * f.base_words, coordinate, f.base_bytes);
    }
    Point point;
    if (std::ranges::all_of(x.w, [](uint64_t word) { return word == 0; })) {
        point.kind = bit ? Kind::order_two : Kind::infinity;
    } else if (!points_->lift_vartime(x, bit, point)) {
        throw sdk::BadInput("no point on " + std::string(curve_.name) + " has the digest's x");
    }
    return point;
}

} // namespace msb::ecmh
