// Streams files of elements into a state.
#pragma once

#include "core/state.hpp"

namespace msb {

enum class Format { lines, hex, counts };

Format parse_format(const std::string &name);

struct Digested {
    Bytes digest;
    size_t empty_lines = 0; ///< Those that were taken as the empty element
};

/// A `batch` of 1 adds one element at a time. An accumulator is built from all the elements at
/// once, so only a multiset hash streams. Throws UsageError, with the line, for bad input.
Digested digest_files(const Factory &factory, Format format, size_t batch,
                      const std::vector<std::string> &paths);

} // namespace msb
