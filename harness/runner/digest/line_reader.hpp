// Reads a file line by line, in memory that depends only on its longest line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace msb {

class LineReader {
  public:
    static constexpr size_t longest_line = size_t{1} << 30;

    /// "-" is standard input. This and `next` throw UsageError.
    explicit LineReader(const std::string &path);
    ~LineReader();
    LineReader(const LineReader &) = delete;
    LineReader &operator=(const LineReader &) = delete;

    /// The next line, valid until the next call. Only its LF or CRLF is dropped, and a UTF-8 byte
    /// order mark at the start of the file.
    std::optional<std::string_view> next();

    /// The file and the number of the last line, for messages.
    [[nodiscard]] std::string place() const;

  private:
    void read_more();
    void skip_byte_order_mark();

    std::string name_;
    int file_;
    std::vector<char> buffer_;
    size_t begin_ = 0;
    size_t end_ = 0;
    size_t line_ = 0;
    bool exhausted_ = false;
};

} // namespace msb
