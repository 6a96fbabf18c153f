#include "muhash/ifma_ring.hpp"

#include "muhash/digits.hpp"

#include <cstring>
#include <stdexcept>

namespace msb::muhash {

IfmaRing::IfmaRing(const Words &p, IfmaKernel (*kernel_for)(size_t bits))
    : p_(p), kernel_(kernel_for(64 * p.size())),
      inverse_(negated_word_inverse(p) & digit_mask(52)) {
    if (kernel_.digits == 0) throw std::logic_error("no IFMA kernel is wide enough");
    read(p_digits_, p);
}

void IfmaRing::read(Value &value, const Words &words) const {
    value.resize((kernel_.digits + 7) / 8);
    uint64_t *out = digits(value);
    const auto word_at = [bytes = reinterpret_cast<const uint8_t *>(words.data())](size_t byte) {
        uint64_t word = 0;
        std::memcpy(&word, bytes + byte, 8);
        return word;
    };
    // Two digits make 13 bytes.
    size_t i = 0;
    for (size_t byte = 0, size = 8 * words.size(); byte + 13 <= size; byte += 13) {
        out[i++] = word_at(byte) & digit_mask(52);
        out[i++] = word_at(byte + 5) >> 12;
    }
    for (; i < kernel_.digits; ++i) out[i] = digit(words, i, 52);
}

void IfmaRing::write(const Value &value, Words &words) const {
    from_digits_vartime(words, digits(value), kernel_.digits, 1, 52, p_);
}

void IfmaRing::invert(Value &a) const {
    Words words;
    write(a, words);
    invert_vartime(words, p_);
    read(a, words);
}

} // namespace msb::muhash
