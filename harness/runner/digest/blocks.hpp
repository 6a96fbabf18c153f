// Cuts files into blocks of whole records, in memory that depends only on the longest record.
#pragma once

#include "library/set.hpp"

#include <sys/types.h>

namespace msb {

/// A file of elements. "-" is standard input.
struct Source {
    std::string path;
    Sign sign;

    [[nodiscard]] std::string name() const { return path == "-" ? "standard input" : path; }
};

struct Framing {
    char separator = '\n';
    bool text = true;     ///< A byte order mark may open the file
    bool numbered = true; ///< Count the records, for messages

    [[nodiscard]] const char *record() const { return separator == '\n' ? "line" : "record"; }
};

struct Block {
    std::string_view records; ///< Only a file's last record may lack its separator
    const Source *source{};
    size_t records_before = 0; ///< In its file, if they are numbered
    std::vector<char> storage;
};

class BlockReader {
  public:
    static constexpr size_t longest_record = size_t{1} << 30;

    BlockReader(std::span<const Source> sources, Framing framing)
        : sources_(sources), framing_(framing) {}
    ~BlockReader() { close_file(); }
    BlockReader(const BlockReader &) = delete;
    BlockReader &operator=(const BlockReader &) = delete;

    /// False after the last block of the last file. Throws UsageError.
    bool next(Block &block);

  private:
    void open_file();
    void close_file();
    /// Reads until the storage is full or the file ends, and returns how much it then holds.
    size_t fill(std::vector<char> &storage, size_t held);
    [[nodiscard]] size_t preamble(std::string_view start) const;

    std::span<const Source> sources_; ///< The open file, and those after it
    Framing framing_;
    int file_ = -1;
    bool at_start_ = true;
    size_t records_ = 0;
    std::vector<char> unfinished_;
};

} // namespace msb
