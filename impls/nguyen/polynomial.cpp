#include "nguyen/polynomial.hpp"

#include <algorithm>
#include <bit>

namespace msb::nguyen {
namespace {

/// Up to this degree of the smaller factor, three transforms cost more than the plain product.
constexpr size_t most_plain_degree = 16;

/// 2^32 divides r - 1, and this is 7^((r - 1) / 2^32), which has order 2^32.
constexpr int two_adicity = 32;
constexpr std::array<uint64_t, 4> root_of_unity{0x3829971f439f0d2b, 0xb63683508c2280b9,
                                                0xd09b681922c813b4, 0x16a2a19edfe81f20};

/// Multiplies polynomials through number-theoretic transforms.
class Multiplier {
  public:
    Polynomial multiply(const Polynomial &a, const Polynomial &b) {
        const size_t degree = a.size() + b.size() - 2;
        if (std::min(a.size(), b.size()) - 1 <= most_plain_degree) return plain_product(a, b);

        const size_t size = std::bit_ceil(degree);
        extend_roots(size);
        Polynomial result = evaluated(a, size);
        const Polynomial other = evaluated(b, size);
        const Scalar scale = Scalar::of(size).inverse();
        for (size_t i = 0; i < size; ++i) result[i] = result[i] * other[i] * scale;
        interpolate(result);
        // The product is taken mod X^size - 1. If the degree is that size, only the leading 1 wraps
        // round, and undoing that is cheaper than transforms of twice the size.
        if (degree == size) result[0] = result[0] - one_;
        result.resize(degree + 1);
        result[degree] = one_;
        return result;
    }

    Polynomial expand(std::span<const Scalar> ys) {
        if (ys.empty()) return {one_};
        if (ys.size() == 1) return {ys[0], one_};
        // Splitting at a power of two fills the transforms of the left part exactly.
        const size_t left = std::bit_floor(ys.size() - 1);
        return multiply(expand(ys.first(left)), expand(ys.subspan(left)));
    }

  private:
    /// A leading 1 needs no multiplication, which saves most of the work at small degrees.
    static Polynomial plain_product(const Polynomial &a, const Polynomial &b) {
        const size_t a_degree = a.size() - 1;
        const size_t b_degree = b.size() - 1;
        Polynomial result(a_degree + b_degree + 1);
        std::ranges::copy(b, &result[a_degree]);
        for (size_t i = 0; i < a_degree; ++i) {
            for (size_t j = 0; j < b_degree; ++j) result[i + j] = result[i + j] + a[i] * b[j];
            result[i + b_degree] = result[i + b_degree] + a[i];
        }
        return result;
    }

    void extend_roots(size_t size) {
        for (size_t half = roots_.size(); half < size; half *= 2) {
            const int log_order = std::countr_zero(half) + 1;
            if (log_order > two_adicity) throw std::bad_alloc();
            Scalar root;
            blst_fr_from_uint64(&root.raw, root_of_unity.data());
            for (int i = log_order; i < two_adicity; ++i) root = root * root;
            roots_.push_back(one_);
            for (size_t i = 1; i < half; ++i) roots_.push_back(roots_.back() * root);
        }
    }

    /// The values at the roots of unity, in bit-reversed order.
    [[nodiscard]] Polynomial evaluated(Polynomial values, size_t size) const {
        values.resize(size);
        for (size_t half = size / 2; half > 0; half /= 2) {
            pass<blst_fr_gs_bfly>(values, half);
        }
        return values;
    }

    /// Undoes `evaluated`, but for a factor of the size. Transforming twice with the same roots
    /// negates the indices, so no table of inverse roots is needed.
    void interpolate(Polynomial &values) const {
        for (size_t half = 1; half < values.size(); half *= 2) pass<blst_fr_ct_bfly>(values, half);
        std::reverse(values.begin() + 1, values.end());
    }

    template <auto Butterfly> void pass(Polynomial &values, size_t half) const {
        for (size_t start = 0; start < values.size(); start += 2 * half) {
            for (size_t i = 0; i < half; ++i) {
                Butterfly(&values[start + i].raw, &values[start + half + i].raw,
                          &roots_[half + i].raw);
            }
        }
    }

    Scalar one_ = Scalar::of(1);
    /// For each power of two h, the h entries from index h on are the powers of a root of order 2h.
    std::vector<Scalar> roots_{Scalar{}};
};

} // namespace

Polynomial product_of_terms(std::span<const Scalar> ys) { return Multiplier().expand(ys); }

Polynomial product(const Polynomial &a, const Polynomial &b) { return Multiplier().multiply(a, b); }

Division divide(const Polynomial &dividend, const Scalar &y) {
    Polynomial quotient(dividend.size() - 1);
    Scalar carried = dividend.back();
    for (size_t i = quotient.size(); i-- > 0;) {
        quotient[i] = carried;
        carried = dividend[i] - carried * y;
    }
    return {std::move(quotient), carried};
}

} // namespace msb::nguyen
