// The states of elligator-curve25519 and elligator-squared-curve25519.
#pragma once

#include "common/expand.hpp"
#include "elligator/curve25519/map.hpp"
#include "elligator/settings.hpp"

namespace msb::elligator::curve25519 {

/// A string is `Terms` field elements, and stands for the sum of their images. With one that is
/// Elligator 2, and with two Elligator Squared.
template <size_t Terms> class Encoder {
  public:
    static constexpr size_t string_bytes = Terms * sizeof(Words);

    Encoder(sdk::Host host, const sdk::Params &params)
        : group_(group_of(params)), random_(host, params) {}

    void sample(const sdk::Call &call);
    void represent(const sdk::Call &call);
    /// One attempt for each point. The output is empty if it fails.
    void try_represent(const sdk::Call &call);
    void recover(const sdk::Call &call);
    void generate_fixed(const sdk::Call &call);
    void generate_variable(const sdk::Call &call);

  private:
    /// Tries once for a string that decodes to exactly `p`. Returns 1 / rider if it finds one.
    std::optional<Element> attempt(const Point &p, const Element &rider, Words *string);
    /// Tries each point of small order once, in a random order.
    bool attempt_coset(const Point &p, Words *string);
    /// `p` plus a random point of small order.
    Point shifted(const Point &p);
    [[nodiscard]] Words decode(const Words *string) const;
    template <class Multiply> void generate(const sdk::Call &call, size_t i, Multiply multiply);

    Group group_;
    Random random_;
    Expander hash_{string_bytes, std::nullopt, best_isa()};
};

extern template class Encoder<1>;
extern template class Encoder<2>;

} // namespace msb::elligator::curve25519
