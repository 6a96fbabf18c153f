#include "digest/digest.hpp"

#include "core/errors.hpp"
#include "digest/line_reader.hpp"

#include <algorithm>

namespace msb {

namespace {

/// A batch is cut short at this size, which bounds the memory.
constexpr size_t most_batch_bytes = size_t{16} << 20;
constexpr std::string_view blanks = " \t\r";

std::string_view trimmed(std::string_view text) {
    const size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

/// Elements that wait for the next call, stored end to end.
class Batch {
  public:
    /// Returns whether the line is empty and stands for the empty element.
    bool add(std::string_view line, Format format) {
        if (format == Format::lines) {
            const auto *first = reinterpret_cast<const uint8_t *>(line.data());
            bytes_.insert(bytes_.end(), first, first + line.size());
        } else {
            line = trimmed(line);
            std::string_view hex = line;
            if (format == Format::counts) {
                if (line.empty()) return false;
                const size_t gap = std::min(line.find_first_of(blanks), line.size());
                counts_.push_back(parse_integer(line.substr(0, gap), "the count"));
                hex = trimmed(line.substr(gap));
            }
            append_hex(hex.starts_with("0x") || hex.starts_with("0X") ? hex.substr(2) : hex,
                       bytes_);
        }
        items_.push_back({nullptr, bytes_.size() - stored_});
        stored_ = bytes_.size();
        return line.empty();
    }

    [[nodiscard]] bool full(size_t batch) const {
        return items_.size() >= batch ||
               bytes_.size() + items_.size() * sizeof(msb_bytes) >= most_batch_bytes;
    }

    void flush(State &state, const char *operation) {
        const uint8_t *next = bytes_.data();
        for (msb_bytes &item : items_) {
            item.data = next;
            next += item.size;
        }
        state.apply(operation, {.items = items_, .multiplicities = counts_});
        bytes_.clear();
        items_.clear();
        counts_.clear();
        stored_ = 0;
    }

  private:
    Bytes bytes_;
    size_t stored_ = 0;
    std::vector<msb_bytes> items_;
    std::vector<int64_t> counts_;
};

} // namespace

Format parse_format(const std::string &name) {
    if (name == "lines") return Format::lines;
    if (name == "hex") return Format::hex;
    if (name == "counts") return Format::counts;
    throw UsageError("the format is 'lines', 'hex' or 'counts', not " + quote(name));
}

Digested digest_files(const Factory &factory, Format format, size_t batch,
                      const std::vector<std::string> &paths) {
    const bool streams = factory.impl->kind == MSB_KIND_MULTISET_HASH;
    if (!streams && format == Format::counts) {
        throw UsageError("an accumulator takes no multiplicities: use --format lines or hex");
    }
    const char *operation = "build";
    if (streams) operation = batch > 1 && factory.impl->has("add-batch") ? "add-batch" : "add";

    State state(factory);
    Digested result;
    Batch waiting;
    for (const std::string &path : paths) {
        LineReader reader(path);
        while (const std::optional<std::string_view> line = reader.next()) {
            try {
                result.empty_lines += waiting.add(*line, format) ? 1 : 0;
            } catch (const UsageError &error) {
                throw UsageError(reader.place() + ": " + error.what());
            }
            if (streams && waiting.full(batch)) waiting.flush(state, operation);
        }
    }
    waiting.flush(state, operation);
    result.digest = state.digest();
    return result;
}

} // namespace msb
