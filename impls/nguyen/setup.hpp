// The trusted set-up: a secret s, its powers in G1, and s in G2. All of it is made once a process.
#pragma once

#include "nguyen/curve.hpp"

namespace msb::nguyen {

/// Fixed and published, so that every run has the same parameters. It is below 2^253.
[[nodiscard]] const Scalar &trapdoor();

/// s^i times the generator of G1, from i = 0 on. A list never changes, so threads may share it.
using Powers = std::shared_ptr<const std::vector<blst_p1_affine>>;

/// At least `count` powers.
[[nodiscard]] Powers powers(size_t count);

/// Decides whether one point is s times another, without s.
class PairingCheck {
  public:
    [[nodiscard]] static const PairingCheck &instance();

    [[nodiscard]] bool is_s_times(const Point &point, const Point &multiple) const;
    /// Whether e(a, sH) e(b, H) is 1, where H generates G2. Neither point may be infinity.
    [[nodiscard]] bool cancels(const blst_p1_affine &a, const blst_p1_affine &b) const;

  private:
    PairingCheck();

    /// What the Miller loop needs of a fixed point of G2.
    using Lines = std::array<blst_fp6, 68>;
    Lines generator_{};
    Lines s_times_generator_{};
};

} // namespace msb::nguyen
