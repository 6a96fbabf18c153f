// Copies of elements that wait for one call.
#pragma once

#include "core/bytes.hpp"

namespace msb {

class Elements {
  public:
    /// Append an element's bytes here, and then `close` it.
    Bytes &bytes() { return bytes_; }
    void close() {
        items_.push_back({nullptr, bytes_.size() - closed_bytes_});
        closed_bytes_ = bytes_.size();
    }
    void push(msb_bytes element) {
        bytes_.insert(bytes_.end(), element.data, element.data + element.size);
        close();
    }

    /// Empty, or one for each element.
    std::vector<int64_t> &multiplicities() { return multiplicities_; }

    [[nodiscard]] size_t size() const { return items_.size(); }

    /// Valid until the next change.
    std::span<const msb_bytes> items() {
        const uint8_t *next = bytes_.data();
        for (msb_bytes &item : items_) {
            item.data = next;
            next += item.size;
        }
        return items_;
    }

    void clear() {
        bytes_.clear();
        items_.clear();
        multiplicities_.clear();
        closed_bytes_ = 0;
    }

  private:
    Bytes bytes_;
    size_t closed_bytes_ = 0;
    std::vector<msb_bytes> items_;
    std::vector<int64_t> multiplicities_;
};

} // namespace msb
