// The text form of calls, in which plugins write their known answers (docs/plugins.md).
#pragma once

#include "core/state.hpp"

#include <optional>

namespace msb {

struct Step {
    std::string operation;
    std::vector<std::string> settings;
    ByteList items;
    std::vector<int64_t> multiplicities;
    ByteList extras;
    std::optional<ByteList> expected;
    bool expects_refusal = false;
};

/// Nothing for a blank line or a comment. Throws UsageError.
std::optional<Step> parse_step(const std::string &line);

/// Runs steps on the current state. `new` starts another, and the one before becomes `other`.
class Interpreter {
  public:
    Interpreter(const Impl &impl, Host &host) : impl_(&impl), host_(&host) {}
    ByteList run(const Step &step);

  private:
    const Impl *impl_;
    Host *host_;
    std::optional<State> state_;
    std::optional<State> other_;
};

/// Throws Failure at the first wrong answer. Returns how many answers applied to `impl`.
size_t check_known_answers(const Impl &impl, Host &host, const std::string &script);

} // namespace msb
