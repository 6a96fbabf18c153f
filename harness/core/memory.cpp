#include "core/memory.hpp"

#include "core/errors.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace msb {

namespace {

constexpr size_t huge_page = size_t{2} << 20;
constexpr size_t line = 64;
constexpr int advice_collapse = 25;   // MADV_COLLAPSE, Linux 6.1; older C libraries lack the name
constexpr int hugetlb_2mb = 21 << 26; // MAP_HUGE_2MB

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/// Eight classes for each doubling: little waste, and few lists of spare blocks.
size_t size_class(size_t size) {
    return round_up(std::max(size, line), std::max(std::bit_floor(size) / 8, line));
}

size_t huge_bytes_at(const void *start) {
    std::ifstream smaps("/proc/self/smaps");
    return huge_bytes_in_smaps(smaps, reinterpret_cast<uintptr_t>(start));
}

[[noreturn]] void out_of_memory(size_t size) {
    throw Failure("out of memory: could not get " + std::to_string(size) + " bytes");
}

} // namespace

Pages parse_pages(const std::string &name) {
    if (name == "require") return Pages::require;
    if (name == "prefer") return Pages::prefer;
    if (name == "off") return Pages::off;
    throw UsageError("huge pages are 'require', 'prefer' or 'off', not '" + name + "'");
}

size_t huge_bytes_in_smaps(std::istream &smaps, uintptr_t start) {
    size_t bytes = 0;
    bool inside = false;
    for (std::string text; std::getline(smaps, text);) {
        char *end = nullptr;
        const uintptr_t address = std::strtoull(text.c_str(), &end, 16);
        if (*end == '-') {
            inside = address == start;
        } else if (inside &&
                   (text.starts_with("AnonHugePages:") || text.starts_with("Private_Hugetlb:"))) {
            bytes += std::stoull(text.substr(text.find(':') + 1)) * 1024;
        }
    }
    return bytes;
}

Arena::~Arena() {
    for (const auto &[start, size] : mappings_) munmap(start, size);
}

uint8_t *Arena::map(size_t size) {
    constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;
    constexpr int writable = PROT_READ | PROT_WRITE;
    void *start = pages_ == Pages::off || pages_ == Pages::transparent
                      ? MAP_FAILED
                      : mmap(nullptr, size, writable, anonymous | MAP_HUGETLB | hugetlb_2mb, -1, 0);
    const bool reserved = start != MAP_FAILED;
    if (reserved) {
        mappings_.emplace_back(start, size);
    } else {
        // The slack aligns the range. It stays inaccessible on both sides, so that the kernel
        // cannot merge this mapping with a neighbour, and smaps describes it alone.
        const size_t with_slack = size + 2 * huge_page;
        void *raw = mmap(nullptr, with_slack, PROT_NONE, anonymous, -1, 0);
        if (raw == MAP_FAILED) out_of_memory(size);
        mappings_.emplace_back(raw, with_slack);
        start = static_cast<uint8_t *>(raw) +
                (huge_page - reinterpret_cast<uintptr_t>(raw) % huge_page);
        if (mprotect(start, size, writable) != 0) out_of_memory(size);
        // The advice must precede the first touch. Its result proves nothing, so smaps decides.
        madvise(start, size, pages_ == Pages::off ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    }
    for (size_t at = 0; at < size; at += 4096) static_cast<volatile uint8_t *>(start)[at] = 0;

    size_t huge = huge_bytes_at(start);
    if (huge < size && pages_ != Pages::off) {
        madvise(start, size, advice_collapse);
        huge = huge_bytes_at(start);
    }
    if (huge < size && pages_ == Pages::require) {
        throw Failure("huge pages are required, but the kernel granted " +
                      std::to_string(huge >> 20) + " of " + std::to_string(size >> 20) + " MiB");
    }
    report_.mapped_bytes += size;
    report_.huge_bytes += huge;
    if (huge > 0) report_.source = reserved ? "hugetlb" : "transparent";
    return static_cast<uint8_t *>(start);
}

void *Arena::allocate(size_t size) {
    if (size > SIZE_MAX / 4) out_of_memory(size);
    if (pages_ == Pages::heap) {
        void *block = nullptr;
        if (posix_memalign(&block, line, std::max<size_t>(size, 1)) != 0) out_of_memory(size);
        return std::memset(block, 0xa5, size);
    }
    size = size_class(size);
    const std::lock_guard lock(mutex_);
    if (std::vector<void *> &spare = spare_[size]; !spare.empty()) {
        void *block = spare.back();
        spare.pop_back();
        return block;
    }
    if (size > left_) {
        const size_t chunk = round_up(size, huge_page);
        next_ = map(chunk);
        left_ = chunk;
    }
    next_ += size;
    left_ -= size;
    return next_ - size;
}

void Arena::release(void *block, size_t size) {
    if (pages_ == Pages::heap) {
        std::free(block);
    } else if (block != nullptr) {
        const std::lock_guard lock(mutex_);
        spare_[size_class(size)].push_back(block);
    }
}

PageReport Arena::report() const {
    const std::lock_guard lock(mutex_);
    return report_;
}

} // namespace msb
