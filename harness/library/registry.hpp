// The schemes of a folder of plugins, loaded into this process.
#pragma once

#include "core/bytes.hpp"
#include "core/loader.hpp"

#include <deque>
#include <filesystem>
#include <optional>

namespace msb {

/// What a user asks for, in any letter case.
struct Request {
    std::string scheme{};
    std::string impl{};                ///< If empty, the fastest that takes the parameters
    std::vector<std::string> params{}; ///< NAME=VALUE. The key may be among them.
    std::optional<Bytes> key{};
};

/// What makes a set. Two sets hash alike if their recipes differ in `impl` at most.
struct Recipe {
    const Scheme *scheme = nullptr;
    const Impl *impl = nullptr;
    std::vector<std::string> params{}; ///< Sorted, each in one spelling, and without the key
    std::optional<Bytes> key{};
};

class Registry {
  public:
    /// A plugin in `folder` that does not load is left out, while one of `more` is an error.
    explicit Registry(const std::filesystem::path &folder,
                      const std::vector<std::string> &more = {});

    /// Throws UsageError, or Failure if the scheme may be in a plugin that did not load.
    [[nodiscard]] Recipe recipe(const Request &request) const;

  private:
    /// Every plugin's entry for the id. The one that describes the scheme is first.
    [[nodiscard]] std::vector<const Scheme *> entries_of(const std::string &id) const;

    std::deque<Plugin> plugins_;
    std::string problems_;
};

/// Empty if the scheme does not state it.
std::string_view property(const Scheme &scheme, std::string_view name);

} // namespace msb
