#include "bloom/keccak.hpp"

#include "common/cpu.hpp"

extern "C" {
/// XKCP's KeccakWidth1600_Sponge, whose rate and capacity are in bits. xkcp.cmake names the copies.
using XkcpSponge = int(unsigned rate, unsigned capacity, const uint8_t *in, size_t in_bytes,
                       uint8_t suffix, uint8_t *out, size_t out_bytes);
XkcpSponge msb_xkcp_sponge_avx512, msb_xkcp_sponge_bmi2, msb_xkcp_sponge_avx2,
    msb_xkcp_sponge_generic;
}

namespace msb::bloom {
namespace {

using namespace accumulator;

constexpr size_t state_bytes = 200;
constexpr size_t rate_for(unsigned security_bits) { return state_bytes - security_bits / 4; }

struct BackEnd {
    const char *name;
    XkcpSponge *sponge;
    std::string lacks;
};

/// The fastest first.
std::vector<BackEnd> back_ends() {
    std::vector<BackEnd> all;
#ifndef MSB_XKCP_PROBLEM
#ifdef __x86_64__
    all = {{"avx512", msb_xkcp_sponge_avx512, cpu_lacks(Isa::avx512)},
           {"bmi2", msb_xkcp_sponge_bmi2, cpu_lacks({Feature::bmi1, Feature::bmi2})},
           {"avx2", msb_xkcp_sponge_avx2, cpu_lacks(Isa::avx2)}};
#endif
    all.push_back({"generic", msb_xkcp_sponge_generic, ""});
#endif
    return all;
}

class Xkcp {
  public:
    explicit Xkcp(const sdk::Params &params) {
        const std::string wanted(params.text("back-end", xkcp_default_back_end()));
        std::string names;
        for (const BackEnd &each : back_ends()) {
            names += (names.empty() ? "" : ", ") + std::string(each.name);
            if (wanted != each.name) continue;
            if (!each.lacks.empty()) throw sdk::BadInput("back-end " + wanted + " " + each.lacks);
            sponge_ = each.sponge;
        }
        if (sponge_ == nullptr) {
            throw sdk::BadInput("back-end must be one of " + names + ", not " + wanted);
        }
    }

    void operator()(size_t rate, ByteView message, uint8_t suffix, ByteSpan out) const {
        if (sponge_(8 * rate, 8 * (state_bytes - rate), message.data(), message.size(), suffix,
                    out.data(), out.size()) != 0) {
            throw std::runtime_error("XKCP's sponge failed");
        }
    }

  private:
    XkcpSponge *sponge_ = nullptr;
};

struct Naive {
    explicit Naive(const sdk::Params &) {}
    void operator()(size_t rate, ByteView message, uint8_t suffix, ByteSpan out) const {
        naive_sponge(rate, message, suffix, out);
    }
};

template <class Sponge> class Sha3 final : public Hash {
  public:
    explicit Sha3(const sdk::Params &params) : sponge_(params) {}
    void digest(ByteView message, uint8_t *out) override {
        sponge_(rate_for(256), message, 0x06, {out, 32});
    }

  private:
    Sponge sponge_;
};

template <class Sponge, unsigned SecurityBits> class Shake final : public Xof {
  public:
    explicit Shake(const sdk::Params &params) : sponge_(params) {}
    void expand(ByteView message, ByteSpan out) override {
        sponge_(rate_for(SecurityBits), message, 0x1f, out);
    }

  private:
    Sponge sponge_;
};

/// The function that `kind` names, computed by `Function`.
template <class Function, class Kind> Kind computed_by(Kind kind) {
    kind.make = [](const sdk::Params &params) -> decltype(kind.make(params)) {
        return std::make_unique<Function>(params);
    };
    return kind;
}

template <class Sponge> Keccak keccak() {
    return {computed_by<Sha3<Sponge>>(openssl_sha3),
            computed_by<Shake<Sponge, 128>>(openssl_shake128),
            computed_by<Shake<Sponge, 256>>(openssl_shake256)};
}

} // namespace

Keccak naive_keccak() { return keccak<Naive>(); }
Keccak xkcp_keccak() { return keccak<Xkcp>(); }

std::string xkcp_problem() {
#ifdef MSB_XKCP_PROBLEM
    return MSB_XKCP_PROBLEM;
#else
    return {};
#endif
}

const char *xkcp_default_back_end() {
    for (const BackEnd &each : back_ends()) {
        if (each.lacks.empty()) return each.name;
    }
    throw std::runtime_error("XKCP is not built: " + xkcp_problem());
}

} // namespace msb::bloom
