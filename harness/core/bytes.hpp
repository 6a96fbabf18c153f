// Byte strings, and the text forms of bytes and integers.
#pragma once

#include <msetbench/plugin.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace msb {

using Bytes = std::vector<uint8_t>;
using ByteList = std::vector<Bytes>;

inline msb_bytes borrow(const Bytes &bytes) { return {bytes.data(), bytes.size()}; }
inline Bytes copy_of(const msb_bytes &bytes) { return {bytes.data, bytes.data + bytes.size}; }
std::vector<msb_bytes> borrow(const ByteList &list);

inline std::string_view as_text(std::span<const uint8_t> bytes) {
    return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

constexpr std::string_view blanks = " \t\r\n";
std::string_view trimmed(std::string_view text);

std::string to_hex(std::span<const uint8_t> bytes);

/// Appends the bytes that `text` spells in either letter case. Throws UsageError.
void append_hex(std::string_view text, Bytes &out);

/// A decimal integer with an optional sign. Throws UsageError, which calls it `what`.
int64_t parse_integer(std::string_view text, std::string_view what);

/// `text` in quotes, cut short and with only printable ASCII left, for one-line messages.
std::string quote(std::string_view text);

/// FNV-1a over a sequence of byte strings. It compares honest results, and resists no attack.
class Fingerprint {
  public:
    Fingerprint &add(const Bytes &bytes);
    Fingerprint &add(const ByteList &list);
    [[nodiscard]] std::string text() const { return std::to_string(value_); }

  private:
    uint64_t value_ = 0xcbf29ce484222325;
};

} // namespace msb
