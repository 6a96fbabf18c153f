// MuHash on the factors that hashing never produces, against GMP's plain integers.
#include "modular_support.hpp"
#include "muhash/bitcoin/folding_ring.hpp"
#include "muhash/gmp_ring.hpp"
#include "muhash/muhash.hpp"
#include "muhash/openssl_ring.hpp"
#if defined(__x86_64__)
#include "software_lanes/muhash.hpp"
#endif

#include <gtest/gtest.h>

namespace {

using namespace msb::muhash;

/// A `brief` check is one batch, which reaches both the lanes and the ring.
template <class Ring>
void check(const Modulus &modulus, LaneKernelsFor lanes = nullptr, bool brief = false) {
    using State = MuHash<Ring, modular::IdentityHasher>;
    mpz_class p;
    mpz_import(p.get_mpz_t(), modulus.p.size(), -1, 8, 0, 0, modulus.p.data());
    const mpz_class ones = (mpz_class(1) << modulus.bits) - 1;

    // In groups of eight: the largest values, those that are 0 mod p, and runs of bits. The runs
    // get a first word that keeps them in the lanes.
    std::vector<mpz_class> values(16, ones - 1);
    values.insert(values.end(), {p - 1, p + 1, p - 2, 1, 2, p + 2, ones - 2, ones >> 1 << 1});
    values.insert(values.end(), {3, 0, 5, ones, 7, 9, mpz_class(1) << 64, 11});
    values.insert(values.end(), {3, 5, 7, 9, 11, 13, 15, p});
    for (const mpz_class &each : modular::runs_of_bits(35, modulus.bits))
        values.push_back(each ^ 2);
    values.insert(values.end(), {0, p});

    mpz_class product = 1;
    for (const mpz_class &value : values) {
        if (value % p != 0) product = product * value % p;
    }
    for (const auto add : {&State::template update_batch<false>, &State::template update<false>}) {
        State state(modular::host(), {}, &modulus, msb::Isa::portable, lanes);
        modular::feed(state, add, modulus.bits, values);
        EXPECT_EQ(modular::digest(state, modulus.bits), product) << modulus.bits;
        if (brief) return;
        modular::feed(state, &State::template update_batch<true>, modulus.bits, values);
        EXPECT_EQ(modular::digest(state, modulus.bits), 1) << modulus.bits;
    }

    // A digest that is decoded comes back, wherever in the range it lies.
    for (const mpz_class &value : std::vector<mpz_class>{1, 2, p - 1, p - 2, ones >> 1}) {
        State state(modular::host(), {}, &modulus, msb::Isa::portable, lanes);
        modular::feed(state, &State::decode, modulus.bits, {value});
        EXPECT_EQ(modular::digest(state, modulus.bits), value) << modulus.bits;
    }
}

TEST(MuHash, Openssl) {
    for (const Modulus &modulus : moduli()) check<OpensslRing>(modulus);
}

TEST(MuHash, Gmp) {
    for (const Modulus &modulus : moduli()) check<GmpRing>(modulus);
    check<FoldingRing<gmp_bitcoin_product>>(bitcoin_modulus());
}

#if defined(__x86_64__)
TEST(MuHash, Ifma) {
    const std::string lacking = msb::cpu_lacks(msb::Isa::avx512, {msb::Feature::avx512ifma});
    if (!lacking.empty()) GTEST_SKIP() << lacking;
    for (const Modulus &modulus : moduli()) check<IfmaRing>(modulus, ifma_lanes);
    check<IfmaRing>(bitcoin_modulus(), ifma_bitcoin_lanes);
}

TEST(MuHash, IfmaOnSoftwareLanes) {
    for (const Modulus &modulus : moduli()) {
        check<SoftwareIfmaRing>(modulus, software_ifma_lanes, modulus.bits > 3200);
    }
    check<SoftwareIfmaRing>(bitcoin_modulus(), software_ifma_bitcoin_lanes);
}

TEST(MuHash, Avx2) {
    if (!msb::cpu_has(msb::Isa::avx2)) GTEST_SKIP() << msb::cpu_lacks(msb::Isa::avx2);
    for (const Modulus &modulus : moduli()) check<MixedRing>(modulus, avx2_lanes);
    check<FoldingRing<avx2_bitcoin_product>>(bitcoin_modulus(), avx2_bitcoin_lanes);
}
#endif

} // namespace
