// Streams files of elements into a set.
#pragma once

#include "digest/records.hpp"

namespace msb {

struct Reading {
    std::vector<Source> sources{};
    Format format = Format::lines;
    char separator = '\n';
    size_t batch = Set::default_batch;
    size_t threads = 1;
};

/// Returns how many empty records were taken as the empty element. An accumulator is built from all
/// the elements at once, so only a multiset hash streams. Throws UsageError for the first bad
/// input.
size_t read_into(Set &set, const Reading &reading);

} // namespace msb
