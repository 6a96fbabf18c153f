// The memory that plugins and workloads run on, and the proof of which pages back it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace msb {

enum class Pages {
    require, ///< Huge pages, or fail
    prefer,  ///< Huge pages where the kernel gives them
    /// As `prefer`, but never reserved ones, whose copies after a fork can kill the child
    transparent,
    off, ///< Small pages, even where the kernel would give huge ones unasked
    heap ///< Blocks from malloc, filled with rubbish, which memory checkers can watch
};

Pages parse_pages(const std::string &name);

/// What the kernel granted, as read back from it.
struct PageReport {
    size_t mapped_bytes = 0;
    size_t huge_bytes = 0;
    std::string source = "none"; ///< "hugetlb", "transparent" or "none"
};

/// The huge-page bytes of the mapping that starts at `start`, from the text of /proc/self/smaps.
size_t huge_bytes_in_smaps(std::istream &smaps, uintptr_t start);

/// Released blocks are kept for reuse, so a steady workload makes no system call.
class Arena {
  public:
    explicit Arena(Pages pages) : pages_(pages) {}
    ~Arena();
    Arena(const Arena &) = delete;
    Arena &operator=(const Arena &) = delete;

    /// Aligned to 64 bytes. Throws Failure.
    void *allocate(size_t size);
    void release(void *block, size_t size);
    [[nodiscard]] PageReport report() const;

  private:
    uint8_t *map(size_t size);

    Pages pages_;
    mutable std::mutex mutex_;
    PageReport report_;
    std::vector<std::pair<void *, size_t>> mappings_;
    std::map<size_t, std::vector<void *>> spare_;
    uint8_t *next_ = nullptr;
    size_t left_ = 0;
};

} // namespace msb
