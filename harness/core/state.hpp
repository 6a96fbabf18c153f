// One state of an implementation, with calls that own their outputs and throw on errors.
#pragma once

#include "core/host.hpp"
#include "core/params.hpp"

namespace msb {

class State;

/// The inputs of a call. `multiplicities` and `extras` are empty or as long as `items`.
struct Inputs {
    std::span<const msb_bytes> items{};
    std::span<const int64_t> multiplicities{};
    std::span<const msb_bytes> extras{};
    const State *other = nullptr;
    const Params *params = nullptr; ///< The state's own if null
    size_t repeats = 0;             ///< A probe's count
};

/// What it takes to make states.
struct Factory {
    const Impl *impl;
    Host *host;
    Params params{};
};

class State {
  public:
    explicit State(Factory factory);

    /// One output for each item, and at least one. Throws Refusal or Failure.
    ByteList call(std::string_view operation, const Inputs &inputs = {});
    ByteList call(std::string_view operation, const ByteList &items, const ByteList &extras = {});
    /// The same for an operation without outputs, at no cost for each item.
    void apply(std::string_view operation, const Inputs &inputs);

    /// Adds the elements by the quickest standard operation; an accumulator is built from them.
    void fill(std::span<const msb_bytes> elements);
    Bytes digest() { return call("digest").front(); }

    /// A call without items or outputs, for callers that run an operation directly.
    [[nodiscard]] msb_call blank_call() const;
    [[nodiscard]] void *handle() const { return handle_.get(); }

  private:
    msb_status run(std::string_view operation, const Inputs &inputs);

    Factory factory_;
    std::unique_ptr<void, void (*)(void *)> handle_;
    std::vector<msb_buffer> outputs_;
};

/// Called before every call through a State, to show a supervisor that the process is alive.
extern void (*on_progress)();

} // namespace msb
