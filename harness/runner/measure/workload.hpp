// Turns a case into calls that can be repeated and timed.
#pragma once

#include "core/state.hpp"

#include <map>

namespace msb {

struct Case {
    std::string operation;
    size_t shortest = 32; ///< Element lengths are uniform from `shortest` to `longest`
    size_t longest = 32;
    size_t batch_size = 1;
    /// For an operation that uses no set, a non-zero size is how many elements stream past it.
    size_t set_size = 0;
    size_t threads = 1;
    double duplicates = 0; ///< The share of elements that repeat an earlier one
    size_t pool_size = 1024;
    /// Inputs that another operation must make stop short of the pool's size after this long.
    double seconds_for_inputs = 1e9;
    /// A set that builds within this time is small enough to get all its witnesses at once.
    double seconds_for_whole_set = 1e9;
    uint64_t seed = 0;
    std::string stash{}; ///< A file for slow set-up, shared by the case's rounds; or empty
};

struct Evidence {
    std::string fingerprint; ///< Of the results, for comparing implementations. Empty if random.
    std::map<std::string, size_t> sizes;
};

/// A step is the smallest piece of work that can be timed: one call, or one item of a call.
struct Pace {
    size_t units_per_step = 1; ///< Elements or calls: what a cost is given for
    size_t steps_per_pass = 1; ///< One pass uses every input once
    size_t most_steps = size_t{1} << 30;
    double least_seconds = 0; ///< A shorter sample would mostly time the harness
};

class Workload {
  public:
    virtual ~Workload() = default;

    /// Checks the operation on this case's own inputs, on states of its own. Throws Failure.
    virtual Evidence prove() = 0;
    [[nodiscard]] virtual Pace pace() const = 0;
    /// Untimed. Must precede each `run`, with the same number of steps.
    virtual void prepare(size_t steps) = 0;
    virtual void run(size_t steps) = 0;
};

/// Operations that the harness composes from an implementation's own. They have no `run`.
std::vector<msb_operation> composed_operations(const Impl &impl);

std::unique_ptr<Workload> make_workload(Factory factory, const Case &spec);

std::unique_ptr<Workload> make_call_workload(const Factory &factory, const Case &spec);
std::unique_ptr<Workload> make_lifetime_workload(const Factory &factory, const Case &spec);
std::unique_ptr<Workload> make_threaded_workload(const Factory &factory, const Case &spec);

} // namespace msb
