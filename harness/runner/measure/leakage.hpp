// The fixed-against-random test of Reparaz, Balasch and Verbauwhede, "Dude, is my code constant
// time?".
#pragma once

#include "measure/timer.hpp"

namespace msb {

struct Observation {
    float ticks;
    bool fixed;
};

/// Welch's t between the classes, over the observations of at most `limit` ticks. 0 if a class has
/// too few for t to be near normal.
double welch_t(std::span<const Observation> observations, double limit);

/// The largest |t| over several limits. Cutting the slow tail removes interruptions that would
/// drown a small difference. The limits are quantiles of both classes together, so they favour
/// neither.
double largest_t(std::span<const Observation> observations);

/// Times single calls on one state. A coin decides each call's class, so drift and neighbours act
/// on both alike. The operation must take raw items.
std::vector<Observation> observe(const Factory &factory, const Case &spec, const Timer &timer,
                                 double seconds);

} // namespace msb
