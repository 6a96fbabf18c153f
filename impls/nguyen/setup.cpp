#include "nguyen/setup.hpp"

#include "accumulator/hash.hpp"

#include <mutex>

namespace msb::nguyen {
namespace {

/// With one inversion for many points.
void append_affine(const std::vector<blst_p1> &points, std::vector<blst_p1_affine> &list) {
    const size_t start = list.size();
    list.resize(start + points.size());
    const std::array<const blst_p1 *, 2> array{points.data()};
    blst_p1s_to_affine(&list[start], array.data(), points.size());
}

/// Multiplies the generator with one addition for each byte of the scalar, and no doubling.
class GeneratorTable {
  public:
    GeneratorTable() {
        std::vector<blst_p1> multiples;
        Point base = Point::generator();
        for (size_t place = 0; place < scalar_bytes; ++place) {
            Point multiple = base;
            for (size_t digit = 1; digit <= digits; ++digit) {
                multiples.push_back(multiple.raw);
                multiple = multiple + base;
            }
            base = multiple;
        }
        append_affine(multiples, table_);
    }

    [[nodiscard]] blst_p1 times_vartime(const Scalar &factor) const {
        const blst_scalar bytes = factor.digits();
        blst_p1 sum{};
        for (size_t place = 0; place < scalar_bytes; ++place) {
            if (bytes.b[place] == 0) continue;
            // The sum so far is a smaller multiple than the entry, so this is never a doubling.
            blst_p1_add_affine(&sum, &sum, &table_[place * digits + bytes.b[place] - 1]);
        }
        return sum;
    }

  private:
    static constexpr size_t digits = 255;
    std::vector<blst_p1_affine> table_;
};

class PowerCache {
  public:
    Powers at_least(size_t count) {
        const std::scoped_lock lock(mutex_);
        if (list_->size() >= count) return list_;
        // Some to spare, so that a set that grows one by one does not copy the list each time.
        std::vector<blst_p1> fresh(count - list_->size() + spare);
        Scalar power = next_;
        for (blst_p1 &point : fresh) {
            point = table_.times_vartime(power);
            power = power * trapdoor();
        }
        auto longer = std::make_shared<std::vector<blst_p1_affine>>(*list_);
        append_affine(fresh, *longer);
        list_ = std::move(longer);
        next_ = power;
        return list_;
    }

  private:
    static constexpr size_t spare = 32;

    std::mutex mutex_;
    GeneratorTable table_;
    Powers list_ = std::make_shared<std::vector<blst_p1_affine>>();
    Scalar next_ = Scalar::of(1);
};

} // namespace

const Scalar &trapdoor() {
    static const Scalar secret = [] {
        ScalarBytes bytes{};
        accumulator::openssl_sha256.make({})->digest(
            accumulator::bytes_of("msetbench nguyen-bls12-381 trapdoor"), bytes.data());
        bytes[0] &= 0x1f;
        return *Scalar::read(bytes.data());
    }();
    return secret;
}

Powers powers(size_t count) {
    static PowerCache cache;
    return cache.at_least(count);
}

PairingCheck::PairingCheck() {
    blst_precompute_lines(generator_.data(), blst_p2_affine_generator());
    const blst_scalar secret = trapdoor().digits();
    blst_p2 multiple;
    blst_sk_to_pk_in_g2(&multiple, &secret);
    blst_p2_affine affine;
    blst_p2_to_affine(&affine, &multiple);
    blst_precompute_lines(s_times_generator_.data(), &affine);
}

const PairingCheck &PairingCheck::instance() {
    static const PairingCheck check;
    return check;
}

bool PairingCheck::is_s_times(const Point &point, const Point &multiple) const {
    // The Miller loop is not defined at infinity. As s is not 0, the answer needs no pairing there.
    if (point.is_infinity() || multiple.is_infinity()) {
        return point.is_infinity() && multiple.is_infinity();
    }
    return cancels(point.affine(), (Point{} - multiple).affine());
}

bool PairingCheck::cancels(const blst_p1_affine &a, const blst_p1_affine &b) const {
    blst_fp12 first;
    blst_fp12 second;
    blst_miller_loop_lines(&first, s_times_generator_.data(), &a);
    blst_miller_loop_lines(&second, generator_.data(), &b);
    blst_fp12_mul(&first, &first, &second);
    blst_final_exp(&second, &first);
    return blst_fp12_is_one(&second);
}

} // namespace msb::nguyen
