#include "digest/blocks.hpp"

#include "core/errors.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace msb {

namespace {

/// Thousands of short lines, and still in the second-level cache when they are hashed.
constexpr size_t block_bytes = size_t{256} << 10;

[[noreturn]] void unreadable(const Source &source) {
    throw UsageError("cannot read " + source.name() + ": " + std::strerror(errno));
}

} // namespace

void BlockReader::open_file() {
    const Source &source = sources_.front();
    file_ =
        source.path == "-" ? dup(STDIN_FILENO) : open(source.path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file_ < 0) unreadable(source);
    at_start_ = true;
    records_ = 0;
}

void BlockReader::close_file() {
    if (file_ >= 0) close(std::exchange(file_, -1));
}

size_t BlockReader::fill(std::vector<char> &storage, size_t held) {
    while (held < storage.size()) {
        const ssize_t got = read(file_, storage.data() + held, storage.size() - held);
        if (got == 0) break;
        if (got > 0) {
            held += got;
        } else if (errno != EINTR) {
            unreadable(sources_.front());
        }
    }
    return held;
}

size_t BlockReader::preamble(std::string_view start) const {
    const std::string name = sources_.front().name();
    if (start.starts_with(Saved::signature)) {
        throw UsageError(name + " is a saved state, not a list of elements: give it to --resume, "
                                "--merge or --subtract");
    }
    if (!framing_.text) return 0;
    // Cut at each LF byte, such text would give a digest that no other copy of its lines has.
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
        start.starts_with(std::string_view("\0\0\xfe\xff", 4))) {
        throw UsageError(name + " starts with a UTF-16 or UTF-32 byte order mark: convert it to "
                                "UTF-8, or give binary elements with --format hex");
    }
    return start.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

bool BlockReader::next(Block &block) {
    if (sources_.empty()) return false;
    if (file_ < 0) open_file();
    std::vector<char> &storage = block.storage;
    storage.resize(std::max(block_bytes, std::min(2 * unfinished_.size(), longest_record + 2)));
    std::ranges::copy(unfinished_, storage.begin());
    size_t held = fill(storage, unfinished_.size());
    const size_t begin = std::exchange(at_start_, false) ? preamble({storage.data(), held}) : 0;

    size_t end = held;
    while (held == storage.size()) {
        end = std::string_view(storage.data(), held).rfind(framing_.separator) + 1;
        if (end > 0) break;
        if (held > longest_record) {
            throw UsageError(sources_.front().name() + " has a " + framing_.record() +
                             " of over 1 GiB");
        }
        const size_t size = 2 * held < longest_record ? 2 * held : longest_record + 2;
        storage.reserve(size);
        storage.resize(size);
        end = held = fill(storage, held);
    }
    unfinished_.assign(storage.data() + end, storage.data() + held);
    block.records = {storage.data() + begin, end - begin};
    block.source = &sources_.front();
    block.records_before = records_;
    if (framing_.numbered) records_ += std::ranges::count(block.records, framing_.separator);
    if (held < storage.size()) {
        close_file();
        sources_ = sources_.subspan(1);
    }
    return true;
}

} // namespace msb
