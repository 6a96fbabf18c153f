#include "elligator/curve25519/encoder.hpp"

#include "elligator/curve25519/cofactor.hpp"

#include <numeric>

namespace msb::elligator::curve25519 {
namespace {

Point read_point(sdk::ByteView item) {
    Words bytes;
    read(item, {&bytes, 1}, "a point");
    const std::optional<Point> point = decompress(bytes);
    if (!point) throw sdk::BadInput("the bytes are not a compressed point of edwards25519");
    return *point;
}

} // namespace

template <size_t Terms> void Encoder<Terms>::sample(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        Words string[Terms];
        hash_.one(call.item(i), reinterpret_cast<uint8_t *>(string));
        const Words point = decode(string);
        write(call, i, {&point, 1});
    }
}

template <size_t Terms> void Encoder<Terms>::represent(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        const Point p = read_point(call.item(i));
        Words string[Terms];
        if constexpr (Terms == 2) {
            while (!attempt(group_ == Group::prime ? shifted(p) : p, one, string)) continue;
        } else if (group_ == Group::prime ? !attempt_coset(p, string) : !attempt(p, one, string)) {
            throw sdk::BadInput("Elligator 2 has no representation of this point");
        }
        write(call, i, string);
    }
}

template <size_t Terms> void Encoder<Terms>::try_represent(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        const Point p = read_point(call.item(i));
        Words string[Terms];
        const bool found =
            attempt(group_ == Group::prime ? shifted(p) : p, one, string).has_value();
        write(call, i, {string, found ? Terms : 0});
    }
}

template <size_t Terms> void Encoder<Terms>::recover(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        Words string[Terms];
        read(call.item(i), string, "a representation");
        const Words point = decode(string);
        write(call, i, {&point, 1});
    }
}

template <size_t Terms> void Encoder<Terms>::generate_fixed(const sdk::Call &call) {
    generate(call, 0, times_generator);
}

template <size_t Terms> void Encoder<Terms>::generate_variable(const sdk::Call &call) {
    for (size_t i = 0; i < call.count(); ++i) {
        const Point base = read_point(call.item(i));
        if (has_small_order(base)) throw sdk::BadInput("the base has small order");
        const Multiples multiples(base);
        generate(call, i, [&](const Words &scalar) { return multiples.times(scalar); });
    }
}

template <size_t Terms>
template <class Multiply>
void Encoder<Terms>::generate(const sdk::Call &call, size_t i, Multiply multiply) {
    Words out[2 + Terms]; // The scalar, the point and the string
    Point product;
    for (bool first = true;; first = false) {
        // Elligator Squared has other strings to try for the same point.
        if (first || Terms == 1) {
            out[0] = random_.words();
            out[0].w[0] &= ~uint64_t{cofactor - 1};
            out[0].w[3] &= ~top_bit;
            product = multiply(out[0]);
        }
        const Point sent = shifted(product);
        const Point &shown = group_ == Group::prime ? product : sent;
        if (const std::optional<Element> inverse_z = attempt(sent, shown.z, out + 2)) {
            out[1] = compress(shown, *inverse_z);
            return write(call, i, out);
        }
    }
}

template <size_t Terms>
std::optional<Element> Encoder<Terms>::attempt(const Point &p, const Element &rider,
                                               Words *string) {
    Point rest = p;
    if constexpr (Terms == 2) {
        string[0] = random_.words();
        rest = p + -map_to_curve(load(string[0]));
    }
    const std::optional<Preimage> found = preimage(rest, rider);
    if (!found) return std::nullopt;
    // The slots are the even root and the odd one. For u = 0 the second is empty.
    const bool odd = random_.bits(1) != 0;
    if (Terms == 2 && odd && is_zero(found->u)) return std::nullopt;
    string[Terms - 1] = store(with_parity(found->u, odd));
    string[Terms - 1].w[3] |= top_bit * random_.bits(1);
    return found->inverse_of_rider;
}

template <size_t Terms> bool Encoder<Terms>::attempt_coset(const Point &p, Words *string) {
    unsigned untried[cofactor];
    std::iota(untried, untried + cofactor, 0);
    for (unsigned left = cofactor; left != 0; --left) {
        unsigned &index = untried[random_.below(left)];
        if (attempt(p + small_order_point(index), one, string)) return true;
        index = untried[left - 1];
    }
    return false;
}

template <size_t Terms> Point Encoder<Terms>::shifted(const Point &p) {
    return p + small_order_point(random_.below(cofactor));
}

template <size_t Terms> Words Encoder<Terms>::decode(const Words *string) const {
    Point sum = map_to_curve(load(string[0]));
    if constexpr (Terms == 2) sum = sum + map_to_curve(load(string[1]));
    if (group_ == Group::prime) sum = prime_component(sum);
    return compress(sum, inverse(sum.z));
}

template class Encoder<1>;
template class Encoder<2>;

} // namespace msb::elligator::curve25519
