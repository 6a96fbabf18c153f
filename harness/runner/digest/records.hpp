// Turns the records of a block into elements.
#pragma once

#include "digest/blocks.hpp"

namespace msb {

enum class Format { lines, hex, counts };

/// In any letter case. Throws UsageError.
Format parse_format(std::string_view name);

Framing framing_for(Format format, char separator);

class Records {
  public:
    Records(Format format, char separator)
        : format_(format), framing_(framing_for(format, separator)) {}

    void start(const Block &block);

    /// The next elements of the block, at most `most`, and none at its end. They are valid until
    /// the next call. Throws UsageError, with the place, for a malformed record.
    std::span<const msb_bytes> take(size_t most);
    /// Of the elements just taken. Empty if all are 1.
    std::span<const int64_t> multiplicities() { return decoded_.multiplicities(); }

    /// The empty records that were taken as the empty element, over all blocks.
    [[nodiscard]] size_t empty() const { return empty_; }

  private:
    std::string_view next_record();
    void decode(std::string_view record);

    Format format_;
    Framing framing_;
    const Source *source_ = nullptr;
    std::string_view rest_;
    size_t number_ = 0;
    size_t empty_ = 0;
    std::vector<msb_bytes> in_place_;
    Elements decoded_;
};

} // namespace msb
