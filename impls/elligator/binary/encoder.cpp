#include "elligator/binary/encoder.hpp"

#include <numeric>

namespace msb::elligator::binary {

Encoder::Encoder(sdk::Host host, const sdk::Params &params, const Backend &backend)
    : group_(group_of(params)), random_(host, params), least_attempts_(backend.least_attempts) {
    const ecmh::Curve &gls254 = ecmh::curves().front();
    const ecmh::Tuning &tuning = (*backend.tunings)[gls254.field];
    kernel_.reset(
        backend.kernel(ecmh::setup_with_tables(host, ecmh::Constants(gls254), ecmh::Layout::blocks,
                                               tuning, tuning.half_trace_bits, tables_)));
}

void Encoder::sample(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        Words string[2], point;
        hash_.one(call.item(i), reinterpret_cast<uint8_t *>(string));
        kernel_->recover(string, 1, group_, &point);
        write(call, i, {&point, 1});
    }
}

void Encoder::represent_by(const sdk::Call &call, size_t step) {
    Words points[capacity];
    for (size_t first = 0; first < call.count(); first += step) {
        const size_t count = std::min(step, call.count() - first);
        for (size_t i = 0; i < count; ++i) read(call.item(first + i), {points + i, 1}, "a point");
        if (!kernel_->set_targets(points, count)) {
            throw sdk::BadInput("the bytes are not a compressed point of GLS254");
        }
        represent_targets(call, first, count);
    }
}

void Encoder::represent_targets(const sdk::Call &call, size_t first, size_t count) {
    uint32_t waiting[capacity];
    std::iota(waiting, waiting + count, 0);
    Attempt attempts[capacity];
    while (count != 0) {
        const size_t tries = count < least_attempts_ ? least_attempts_ / count : 1;
        Attempt *next = attempts;
        for (size_t i = 0; i < count; ++i) {
            for (const Attempt *end = next + tries; next != end; ++next) {
                const unsigned coins = random_.bits(2);
                next->u = random_.words();
                next->target = waiting[i];
                next->shifted = group_ == Group::prime && (coins & 1) != 0;
                next->slot = (coins & 2) != 0;
            }
        }
        kernel_->attempt(attempts, count * tries);

        size_t left = 0;
        for (size_t i = 0; i < count; ++i) {
            // Taking the first success is the same as making the attempts one after another.
            const std::span<const Attempt> own(attempts + i * tries, tries);
            const auto success = std::ranges::find_if(own, &Attempt::found);
            if (success == own.end()) {
                waiting[left++] = waiting[i];
                continue;
            }
            Words string[2] = {success->u, success->v};
            string[1].w[1] |= top_bit * random_.bits(1);
            string[1].w[3] |= top_bit * random_.bits(1);
            write(call, first + waiting[i], string);
        }
        count = left;
    }
}

void Encoder::recover_by(const sdk::Call &call, size_t step) {
    Words strings[2 * capacity], points[capacity];
    for (size_t first = 0; first < call.count(); first += step) {
        const size_t count = std::min(step, call.count() - first);
        for (size_t i = 0; i < count; ++i) {
            read(call.item(first + i), {strings + 2 * i, 2}, "a representation");
        }
        kernel_->recover(strings, count, group_, points);
        for (size_t i = 0; i < count; ++i) write(call, first + i, {points + i, 1});
    }
}

} // namespace msb::elligator::binary
