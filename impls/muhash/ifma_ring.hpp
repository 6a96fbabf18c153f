// The ring of muhash.hpp on AVX-512 IFMA, with GMP for the inversion. Values are below 2 p.
#pragma once

#include "muhash/kernels.hpp"
#include "muhash/moduli.hpp"

namespace msb::muhash {

class IfmaRing {
    struct alignas(64) Row {
        uint64_t digits[8];
    };

  public:
    using Value = std::vector<Row>;

    explicit IfmaRing(const Words &p, IfmaKernel (*kernel_for)(size_t bits) = ifma_kernel);

    [[nodiscard]] size_t r_bits() const { return 52 * kernel_.digits; }
    void read(Value &value, const Words &words) const;
    void write(const Value &value, Words &words) const;
    void multiply(Value &a, const Value &b) const {
        kernel_.multiply(digits(a), digits(b), digits(p_digits_), inverse_, kernel_.digits);
    }
    void invert(Value &a) const;

  private:
    static uint64_t *digits(Value &value) { return reinterpret_cast<uint64_t *>(value.data()); }
    static const uint64_t *digits(const Value &value) {
        return reinterpret_cast<const uint64_t *>(value.data());
    }

    const Words &p_;
    IfmaKernel kernel_;
    Value p_digits_;
    uint64_t inverse_;
};

} // namespace msb::muhash
