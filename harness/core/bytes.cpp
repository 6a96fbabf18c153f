#include "core/bytes.hpp"

#include "core/errors.hpp"

#include <array>
#include <charconv>
#include <memory>

namespace msb {

namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

/// A table, because a branch on digit or letter is mispredicted all through random hex.
constexpr std::array<int8_t, 256> hex_values = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (int8_t value = 0; value < 16; ++value) {
        values[hex_digits[value]] = value;
        if (value > 9) values['A' + value - 10] = value;
    }
    return values;
}();

int hex_value(char digit) {
    const int8_t value = hex_values[static_cast<uint8_t>(digit)];
    if (value < 0) throw UsageError("bad hex: " + quote({&digit, 1}) + " is not a hex digit");
    return value;
}

} // namespace

std::vector<msb_bytes> borrow(const ByteList &list) {
    std::vector<msb_bytes> views;
    views.reserve(list.size());
    for (const Bytes &bytes : list) views.push_back(borrow(bytes));
    return views;
}

std::string_view trimmed(std::string_view text) {
    const size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string to_hex(std::span<const uint8_t> bytes) {
    std::string text;
    text.reserve(2 * bytes.size());
    for (const uint8_t byte : bytes) {
        text.push_back(hex_digits[byte >> 4]);
        text.push_back(hex_digits[byte & 15]);
    }
    return text;
}

void append_hex(std::string_view text, Bytes &out) {
    for (size_t i = 0; i < text.size(); i += 2) {
        const int high = hex_value(text[i]);
        if (i + 1 == text.size()) {
            throw UsageError("bad hex: an odd number of digits (" + std::to_string(i + 1) + ")");
        }
        out.push_back(static_cast<uint8_t>(high << 4 | hex_value(text[i + 1])));
    }
}

int64_t parse_integer(std::string_view text, std::string_view what) {
    const std::string_view digits =
        text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
    int64_t value = 0;
    const char *last = std::to_address(digits.end());
    const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, value);
    if (error == std::errc() && end == last) return value;
    const bool too_large = error == std::errc::result_out_of_range && end == last;
    throw UsageError(std::string(what) + " " + quote(text) +
                     (too_large ? " does not fit in 64 signed bits" : " is not a whole number"));
}

std::string quote(std::string_view text) {
    constexpr size_t longest = 72;
    std::string out = "'";
    for (const char each : text.substr(0, longest)) {
        const auto byte = static_cast<uint8_t>(each);
        out += byte >= 0x20 && byte < 0x7f ? std::string(1, each) : "\\x" + to_hex({&byte, 1});
    }
    return out + (text.size() > longest ? "...'" : "'");
}

Fingerprint &Fingerprint::add(const Bytes &bytes) {
    constexpr uint64_t prime = 0x100000001b3;
    value_ = (value_ ^ bytes.size()) * prime;
    for (const uint8_t byte : bytes) value_ = (value_ ^ byte) * prime;
    return *this;
}

Fingerprint &Fingerprint::add(const ByteList &list) {
    for (const Bytes &bytes : list) add(bytes);
    return *this;
}

} // namespace msb
