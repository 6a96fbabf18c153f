// Parameter values for one implementation, parsed from text by the types that it declares.
#pragma once

#include "core/bytes.hpp"
#include "core/loader.hpp"

#include <memory>

namespace msb {

class Params {
  public:
    Params() = default;
    /// From words of the form NAME=VALUE. Throws UsageError.
    Params(const Impl &impl, const std::vector<std::string> &settings);

    /// A copy with this integer as well, if `impl` declares it and it is not set yet.
    [[nodiscard]] Params with_default(const Impl &impl, const char *name, size_t value) const;

    [[nodiscard]] const msb_param *data() const { return values_.data(); }
    [[nodiscard]] size_t size() const { return values_.size(); }

  private:
    [[nodiscard]] bool has(std::string_view name) const;

    std::vector<msb_param> values_;
    std::vector<std::shared_ptr<const Bytes>> storage_;
};

/// Hex, with "." for no bytes.
Bytes parse_hex_word(std::string_view word);
std::string hex_word(const Bytes &bytes);

} // namespace msb
