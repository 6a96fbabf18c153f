#include "measure/leakage.hpp"

#include "core/random.hpp"
#include "measure/pool.hpp"

#include <array>
#include <chrono>
#include <cmath>

namespace msb {

namespace {

constexpr size_t least_in_class = 100;
constexpr size_t most_observations = size_t{1} << 22;

struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;

    /// Welford's update, which does not cancel when the spread is tiny beside the mean.
    void add(double value) {
        const double distance = value - mean;
        mean += distance / ++count;
        squares += distance * (value - mean);
    }
    [[nodiscard]] double variance_of_mean() const { return squares / (count - 1) / count; }
};

} // namespace

double welch_t(std::span<const Observation> observations, double limit) {
    std::array<Moments, 2> classes;
    for (const Observation &each : observations) {
        if (each.ticks <= limit) classes[each.fixed ? 1 : 0].add(each.ticks);
    }
    if (std::min(classes[0].count, classes[1].count) < least_in_class) return 0;
    // The floor keeps t finite when each class takes one time without exception.
    const double variance = classes[0].variance_of_mean() + classes[1].variance_of_mean();
    return (classes[1].mean - classes[0].mean) / std::sqrt(std::max(variance, 1e-12));
}

double largest_t(std::span<const Observation> observations) {
    std::vector<Observation> sorted(observations.begin(), observations.end());
    double largest = 0;
    for (const double share : {1.0, 0.99, 0.9, 0.75, 0.5}) {
        if (sorted.empty()) break;
        const auto limit = sorted.begin() + ptrdiff_t(share * double(sorted.size() - 1));
        std::ranges::nth_element(sorted, limit, {}, &Observation::ticks);
        largest = std::max(largest, std::abs(welch_t(observations, limit->ticks)));
    }
    return largest;
}

std::vector<Observation> observe(const Factory &factory, const Case &spec, const Timer &timer,
                                 double seconds) {
    const msb_operation &operation = factory.impl->operation(spec.operation);
    const size_t width = spec.batch_size;
    const size_t length = spec.longest;
    const size_t calls =
        std::clamp<size_t>(Pool::cached_bytes / std::max<size_t>(width * length, 1), 16, 1024);
    Arena &arena = factory.host->arena();
    const Block<uint8_t> bytes(arena, calls * width * length);
    const Block<msb_bytes> items(arena, calls * width);
    for (size_t i = 0; i < calls * width; ++i)
        items.data()[i] = {bytes.data() + i * length, length};

    Random random(spec.seed);
    const Bytes fixed = random.bytes(length);
    State state(factory);
    Bytes output = state.call(spec.operation, ByteList{fixed}).front();
    std::vector<msb_buffer> outputs(width, {output.data(), output.size(), 0});
    msb_call call = state.blank_call();
    call.count = width;
    call.outputs = outputs.data();

    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
    std::vector<Observation> all;
    std::vector<Observation> block(calls);
    for (bool warm = false; all.size() < most_observations && Clock::now() < deadline;
         warm = true) {
        // Inputs are made ahead, by the same loads and stores for both classes, so that nothing
        // near a timed call depends on its class.
        random.fill(bytes.data(), bytes.span().size());
        for (size_t i = 0; i < calls; ++i) {
            block[i].fixed = random.chance(0.5);
            volatile uint8_t opaque = -uint8_t(block[i].fixed);
            const uint8_t mask = opaque;
            for (size_t item = i * width; item < (i + 1) * width; ++item) {
                uint8_t *data = bytes.data() + item * length;
                for (size_t at = 0; at < length; ++at) data[at] ^= (data[at] ^ fixed[at]) & mask;
            }
        }
        for (size_t i = 0; i < calls; ++i) {
            on_progress();
            call.items = items.data() + i * width;
            msb_status status = MSB_OK;
            block[i].ticks =
                float(timer.time([&] { status = operation.run(state.handle(), &call); }));
            if (status != MSB_OK) Host::expect_ok(status, spec.operation);
        }
        if (warm) all.insert(all.end(), block.begin(), block.end());
    }
    return all;
}

} // namespace msb
