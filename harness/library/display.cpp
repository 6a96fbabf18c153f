#include "library/display.hpp"

#include "core/errors.hpp"

#include <algorithm>

namespace msb {

namespace {

/// A big-endian number in base 58, with one zero digit for each leading zero byte.
std::string base58(const Bytes &bytes) {
    constexpr std::string_view alphabet =
        "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
    Bytes digits; // The least significant first
    for (unsigned carry : bytes) {
        for (uint8_t &digit : digits) {
            carry += 256 * digit;
            digit = carry % 58;
            carry /= 58;
        }
        for (; carry > 0; carry /= 58) digits.push_back(carry % 58);
    }
    const auto first = std::ranges::find_if(bytes, [](uint8_t byte) { return byte != 0; });
    std::string text(first - bytes.begin(), alphabet[0]);
    for (size_t i = digits.size(); i-- > 0;) text.push_back(alphabet[digits[i]]);
    return text;
}

} // namespace

std::string native_form(const Scheme &scheme, Bytes digest) {
    const std::string_view form = property(scheme, "native_format");
    if (form == "base58") return base58(digest);
    if (form == "reversed-hex") {
        std::ranges::reverse(digest);
    } else if (!form.empty() && form != "hex") {
        throw Failure(std::string(scheme.info.id) + " has the unknown native_format " +
                      quote(form));
    }
    return to_hex(digest);
}

} // namespace msb
