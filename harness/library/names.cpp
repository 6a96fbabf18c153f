#include "library/names.hpp"

#include "core/bytes.hpp"
#include "core/errors.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace msb {

namespace {

std::string folded(std::string_view name) {
    std::string out(trimmed(name));
    for (char &each : out) {
        if (each >= 'A' && each <= 'Z') each += 'a' - 'A';
    }
    return out;
}

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

std::string resolve(const std::string &what, std::string_view name,
                    const std::vector<std::string> &names) {
    if (std::ranges::find(names, name) != names.end()) return std::string(name);
    const std::string unknown = "unknown " + what + " " + quote(name);
    if (names.empty()) throw UsageError(unknown + "; there is none to choose from");

    const std::string wanted = folded(name);
    const auto distance = [&](const std::string &each) {
        return edit_distance(folded(each), wanted);
    };
    const std::string &nearest = *std::ranges::min_element(names, {}, distance);
    if (distance(nearest) == 0) return nearest;
    throw UsageError(unknown + "; did you mean " + quote(nearest) + "?");
}

} // namespace msb
