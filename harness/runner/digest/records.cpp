#include "digest/records.hpp"

#include "core/errors.hpp"
#include "library/names.hpp"

#include <algorithm>
#include <utility>

namespace msb {

Format parse_format(std::string_view name) {
    const std::string found = resolve("format", name, {"lines", "hex", "counts"});
    return found == "lines" ? Format::lines : found == "hex" ? Format::hex : Format::counts;
}

Framing framing_for(Format format, char separator) {
    const bool decoded = format != Format::lines;
    return {.separator = separator, .text = decoded || separator == '\n', .numbered = decoded};
}

void Records::start(const Block &block) {
    source_ = block.source;
    rest_ = block.records;
    number_ = block.records_before;
}

std::string_view Records::next_record() {
    ++number_;
    const size_t stop = rest_.find(framing_.separator);
    if (stop == std::string_view::npos) return std::exchange(rest_, {});
    const bool crlf = framing_.separator == '\n' && stop > 0 && rest_[stop - 1] == '\r';
    const std::string_view record = rest_.substr(0, crlf ? stop - 1 : stop);
    rest_.remove_prefix(stop + 1);
    return record;
}

void Records::decode(std::string_view record) {
    std::string_view hex = trimmed(record);
    if (format_ == Format::counts) {
        if (hex.empty()) return;
        const size_t gap = std::min(hex.find_first_of(blanks), hex.size());
        decoded_.multiplicities().push_back(parse_integer(hex.substr(0, gap), "the count"));
        hex = trimmed(hex.substr(gap));
    } else if (hex.empty()) {
        ++empty_;
    }
    append_hex(hex.starts_with("0x") || hex.starts_with("0X") ? hex.substr(2) : hex,
               decoded_.bytes());
    decoded_.close();
}

std::span<const msb_bytes> Records::take(size_t most) {
    if (format_ == Format::lines) {
        in_place_.clear();
        while (!rest_.empty() && in_place_.size() < most) {
            const std::string_view record = next_record();
            empty_ += record.empty() ? 1 : 0;
            in_place_.push_back({reinterpret_cast<const uint8_t *>(record.data()), record.size()});
        }
        return in_place_;
    }
    decoded_.clear();
    try {
        while (!rest_.empty() && decoded_.size() < most) decode(next_record());
    } catch (const UsageError &error) {
        throw UsageError(source_->name() + ", " + framing_.record() + " " +
                         std::to_string(number_) + ": " + error.what());
    }
    return decoded_.items();
}

} // namespace msb
