#include "muhash/lanes.hpp"

#include "muhash/digits.hpp"

#include <algorithm>
#include <utility>

namespace msb::muhash {

Lanes::Lanes(sdk::Host host, const Words &p, const LaneKernels &kernels)
    : p_(p), kernels_(kernels), p_digits_(kernels.digits),
      inverse_(negated_word_inverse(p) & digit_mask(kernels.digit_bits)) {
    if (kernels.digits == 0) throw std::logic_error("no lane kernel is wide enough");
    for (size_t i = 0; i < kernels.digits; ++i) p_digits_[i] = digit(p, i, kernels.digit_bits);
    factors_ = host.array<uint64_t>(group_size * p.size());
    work_ = host.array<uint64_t>(kernels.work_size);
}

bool Lanes::take_factors_vartime() {
    // Only 0 and p are multiples, and nearly every other number differs from both in its first
    // word.
    if (std::any_of(factors(), factors() + group_size,
                    [this](uint64_t word) { return word == 0 || word == p_[0]; })) {
        return false;
    }
    for (size_t first = 0; first < group_size; first += width()) {
        if (std::exchange(empty_, false)) {
            kernels_.start(work_.get(), factors() + first, p_.size());
        } else {
            kernels_.multiply(work_.get(), factors() + first, p_.size(), p_digits_.data(),
                              inverse_);
            ++multiplications_;
        }
    }
    return true;
}

void Lanes::product(size_t lane, Words &words) const {
    from_digits_vartime(words, &work_[lane], kernels_.digits, width(), kernels_.digit_bits, p_);
}

uint64_t Lanes::reset() {
    empty_ = true;
    return std::exchange(multiplications_, 0) * width() * kernels_.r_bits;
}

} // namespace msb::muhash
