#include "ecmh/probes.hpp"

#include "common/expand.hpp"
#include "ecmh/constants.hpp"

#include <algorithm>

namespace msb::ecmh {

Probes::Probes(sdk::Host host, FieldId field, Layout layout, const Engine &engine,
               ProbeOptions options, Masks *masks)
    : host_(host), field_(field), layout_(layout), engine_(engine), options_(options),
      masks_(masks), words_(engine.field().words), bytes_(engine.field().bytes),
      elements_((pool + 1) * words_), solvable_(pool * words_), results_(pool * words_) {
    const Expander expander(bytes_, std::nullopt, best_isa());
    for (size_t i = 0; i <= pool; ++i) {
        const uint8_t index[2] = {static_cast<uint8_t>(i), static_cast<uint8_t>(i >> 8)};
        expander.one(index, reinterpret_cast<uint8_t *>(&elements_[i * words_]));
    }
    engine.points().run({FieldOp::square, elements_.data(), solvable_.data(), pool}, nullptr);
    for (size_t i = 0; i < solvable_.size(); ++i) solvable_[i] ^= elements_[i];
}

void Probes::prepare_tables() {
    if (!tables_.empty()) return;
    // The copies are equal, so their number changes the cache misses and nothing else.
    const Columns columns = multi_square(field_, engine_.field().m / 2);
    std::vector<StoredMap> tables;
    do {
        tables.emplace_back(host_, engine_.field(), columns, layout_, options_.table_bits);
    } while (std::ssize(tables) < options_.tables);
    for (size_t i = 0; i < max_inversion_steps; ++i) {
        steps_[i] = {.earlier = 0,
                     .map = tables[i % tables.size()].view(),
                     .map_uses = options_.tables == 0 ? 0 : 1,
                     .squarings = options_.squarings};
    }
    tables_ = std::move(tables);
}

void Probes::prepare_points() {
    if (!digests_.empty()) return;
    affine_.resize(pool * 2 * words_);
    sums_.resize(pool);
    digests_.resize(pool * bytes_);
    engine_.points().encode(elements_.data(), pool, affine_.data(), nullptr);
    for (size_t i = 0; i < pool; ++i) {
        engine_.points().add_affine(point_, &affine_[i * 2 * words_], 1, Coordinates::projective);
        sums_[i] = point_;
        engine_.compress(point_, &digests_[i * bytes_], nullptr);
    }
}

void Probes::run(Probe probe, const sdk::Call &call) {

    if (probe == Probe::field_multi_square || probe == Probe::inversion_steps) prepare_tables();
    if (probe >= Probe::point_add) prepare_points();
    for (size_t left = call.count(); left != 0;) {
        const size_t count = std::min(left, pool - next_);
        run_range(probe, next_, count);
        next_ = (next_ + count) % pool;
        left -= count;
    }
    if (options_.show_result) write_result(probe, (next_ + pool - 1) % pool, call);
}

void Probes::run_range(Probe probe, size_t first, size_t count) {
    const PointKernel &kernel = engine_.points();
    const auto in_field = [&](FieldOp op, const std::vector<uint64_t> &in) {
        kernel.run({op, &in[first * words_], &results_[first * words_], count, steps_}, masks_);
    };
    const auto for_each = [&](auto work) {
        for (size_t i = first; i < first + count; ++i) work(i);
    };
    switch (probe) {
    case Probe::field_multiply:
        return in_field(FieldOp::multiply, elements_);
    case Probe::field_square:
        return in_field(FieldOp::square, elements_);
    case Probe::field_multi_square:
        return in_field(FieldOp::multi_square, elements_);
    case Probe::inversion_steps:
        return in_field(FieldOp::chain, elements_);
    case Probe::field_invert:
        return in_field(FieldOp::invert, elements_);
    case Probe::field_qs:
        return in_field(FieldOp::solve, solvable_);
    case Probe::point_add:
        return kernel.add_affine(point_, &affine_[first * 2 * words_], count, options_.coordinates);
    case Probe::point_double:
        return for_each([&](size_t) { kernel.twice(point_); });
    case Probe::encode:
        return for_each([&](size_t i) { kernel.encode(&elements_[i * words_], 1, last_, masks_); });
    case Probe::encode_try_increment:
        return for_each(
            [&](size_t i) { kernel.encode_by_trial_vartime(&elements_[i * words_], last_); });
    case Probe::compress:
        return for_each([&](size_t i) { engine_.compress(sums_[i], digest_, masks_); });
    case Probe::decompress:
        return for_each([&](size_t i) {
            point_ = engine_.decompress_vartime({&digests_[i * bytes_], bytes_});
        });
    }
}

void Probes::write_result(Probe probe, size_t index, const sdk::Call &call) const {
    uint8_t *out = call.output(0, bytes_).data();
    const FieldSpec &field = engine_.field();
    if (probe <= Probe::field_qs) {
        for (int i = 0; i < field.degree; ++i) {
            Limbs value{};
            std::copy_n(&results_[index * words_ + i * field.base_words], field.base_words,
                        value.w);
            std::memcpy(out + i * field.base_bytes,
                        base_arithmetic(field_).multiply(value, {{1}}).w, field.base_bytes);
        }
    } else if (probe == Probe::compress) {
        std::copy_n(digest_, bytes_, out);
    } else if (probe == Probe::encode || probe == Probe::encode_try_increment) {
        Point point;
        engine_.points().add_affine(point, last_, 1, Coordinates::projective);
        engine_.compress(point, out, nullptr);
    } else {
        engine_.compress(point_, out, nullptr);
    }
}

} // namespace msb::ecmh
