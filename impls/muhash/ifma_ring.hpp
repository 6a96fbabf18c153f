// The ring of muhash.hpp on AVX-512 IFMA, with GMP for the inversion.
//
// Values are below 2 p. Since R > 4 p, so is a b / R + p for any two of them, and no multiplication
// needs a final subtraction.
#pragma once

#include "common/call.hpp"
#include "muhash/ifma_kernels.hpp"
#include "muhash/moduli.hpp"

namespace msb::muhash {

class IfmaRing {
    struct alignas(64) Row {
        uint64_t digits[8];
    };

  public:
    using Value = std::vector<Row>;

    IfmaRing(sdk::Host host, const Words &p);

    [[nodiscard]] size_t r_bits() const { return 52 * kernels_.digits; }
    void read(Value &value, const Words &words) const;
    void write(const Value &value, Words &words) const;
    void multiply(Value &a, const Value &b) const {
        kernels_.multiply(modulus_, digits(a), digits(b));
    }
    void invert(Value &a) const;

    void start_lanes(const uint64_t *sliced) {
        kernels_.start_lanes(modulus_, lanes_.get(), sliced);
    }
    void multiply_lanes(const uint64_t *sliced) {
        kernels_.multiply_lanes(modulus_, lanes_.get(), sliced);
    }
    void read_lane(Value &value, size_t lane) const;

  private:
    static uint64_t *digits(Value &value) { return reinterpret_cast<uint64_t *>(value.data()); }
    static const uint64_t *digits(const Value &value) {
        return reinterpret_cast<const uint64_t *>(value.data());
    }

    const Words &p_;
    IfmaKernels kernels_;
    Value p_digits_;
    IfmaModulus modulus_{};
    sdk::Host::Array<uint64_t> lanes_;
};

} // namespace msb::muhash
