#include "digest/line_reader.hpp"

#include "core/errors.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace msb {

LineReader::LineReader(const std::string &path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      buffer_(size_t{128} << 10) {
    if (file_ < 0) throw UsageError("cannot read " + name_ + ": " + std::strerror(errno));
}

LineReader::~LineReader() { close(file_); }

std::string LineReader::place() const { return name_ + ", line " + std::to_string(line_); }

void LineReader::read_more() {
    if (begin_ > 0) {
        std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
        end_ -= begin_;
        begin_ = 0;
    }
    if (end_ == buffer_.size()) {
        if (end_ > longest_line) {
            ++line_;
            throw UsageError(place() + ": a line may have at most 1 GiB");
        }
        const size_t size = 2 * end_ < longest_line ? 2 * end_ : longest_line + 2;
        buffer_.reserve(size);
        buffer_.resize(size);
    }
    ssize_t got = 0;
    do {
        got = read(file_, buffer_.data() + end_, buffer_.size() - end_);
    } while (got < 0 && errno == EINTR);
    if (got < 0) throw UsageError("cannot read " + name_ + ": " + std::strerror(errno));
    end_ += got;
    exhausted_ = got == 0;
}

void LineReader::skip_byte_order_mark() {
    while (end_ < 4 && !exhausted_) read_more();
    const std::string_view start(buffer_.data(), end_);
    if (start.starts_with("\xef\xbb\xbf")) begin_ = 3;
    // Cut at each LF byte, such text would give a digest that no other copy of its lines has.
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
        start.starts_with(std::string_view("\0\0\xfe\xff", 4))) {
        throw UsageError(name_ + " starts with a UTF-16 or UTF-32 byte order mark: convert it to "
                                 "UTF-8, or give binary elements with --format hex");
    }
}

std::optional<std::string_view> LineReader::next() {
    if (line_ == 0 && begin_ == 0) skip_byte_order_mark();
    for (size_t searched = 0;; read_more()) {
        const std::string_view unread(buffer_.data() + begin_, end_ - begin_);
        const size_t stop = unread.find('\n', searched);
        if (stop != std::string_view::npos) {
            ++line_;
            begin_ += stop + 1;
            return unread.substr(0, stop > 0 && unread[stop - 1] == '\r' ? stop - 1 : stop);
        }
        if (exhausted_) {
            if (unread.empty()) return std::nullopt;
            ++line_;
            begin_ = end_;
            return unread;
        }
        searched = unread.size();
    }
}

} // namespace msb
