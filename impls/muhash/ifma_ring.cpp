#include "muhash/ifma_ring.hpp"

#include <gmp.h>

namespace msb::muhash {
namespace {

constexpr uint64_t digit_mask = (uint64_t{1} << 52) - 1;

} // namespace

IfmaRing::IfmaRing(sdk::Host host, const Words &p) : p_(p), kernels_(ifma_kernels(64 * p.size())) {
    if (kernels_.digits == 0) throw std::logic_error("no IFMA kernel is wide enough");
    read(p_digits_, p);
    modulus_ = {digits(p_digits_), negated_word_inverse(p) & digit_mask, p.size(), kernels_.digits};
    lanes_ = host.array<uint64_t>(4 * 8 * kernels_.digits);
}

void IfmaRing::read(Value &value, const Words &words) const {
    value.resize(kernels_.padded_digits / 8);
    uint64_t *out = digits(value);
    const auto *bytes = reinterpret_cast<const uint8_t *>(words.data());
    const size_t size = 8 * words.size();
    const auto word_at = [bytes](size_t byte) {
        uint64_t word = 0;
        std::memcpy(&word, bytes + byte, 8);
        return word;
    };
    // Two digits make 13 bytes.
    size_t i = 0;
    for (size_t byte = 0; byte + 13 <= size; byte += 13) {
        out[i++] = word_at(byte) & digit_mask;
        out[i++] = word_at(byte + 5) >> 12;
    }
    for (; i < kernels_.digits; ++i) {
        const size_t w = 52 * i / 64, shift = 52 * i % 64;
        uint64_t digit = w < words.size() ? words[w] >> shift : 0;
        if (w + 1 < words.size() && shift != 0) digit |= words[w + 1] << (64 - shift);
        out[i] = digit & digit_mask;
    }
}

void IfmaRing::write(const Value &value, Words &words) const {
    const size_t n = p_.size();
    words.assign(r_bits() / 64 + 2, 0);
    for (size_t i = 0; i < kernels_.digits; ++i) {
        const size_t w = 52 * i / 64, shift = 52 * i % 64;
        words[w] |= digits(value)[i] << shift;
        if (shift != 0) words[w + 1] |= digits(value)[i] >> (64 - shift);
    }
    const bool overflows = words[n] != 0;
    words.resize(n);
    if (overflows || !is_below_vartime(words, p_)) {
        mpn_sub_n(words.data(), words.data(), p_.data(), n);
    }
}

void IfmaRing::invert(Value &a) const {
    Words words;
    write(a, words);
    invert_vartime(words, p_);
    read(a, words);
}

void IfmaRing::read_lane(Value &value, size_t lane) const {
    value.resize(kernels_.padded_digits / 8);
    for (size_t i = 0; i < kernels_.digits; ++i) digits(value)[i] = lanes_[8 * i + lane];
}

} // namespace msb::muhash
