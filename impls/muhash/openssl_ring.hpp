// The ring of muhash.hpp on OpenSSL's Montgomery multiplication.
#pragma once

#include "common/call.hpp"
#include "muhash/moduli.hpp"

#include <openssl/bn.h>

namespace msb::muhash {

class OpensslRing {
    /// On valid operands, these calls fail only for want of memory.
    template <class Result> static Result checked(Result result) {
        if (!result) throw std::runtime_error("OpenSSL's big-number arithmetic failed");
        return result;
    }

  public:
    class Value {
      public:
        Value() = default;
        ~Value() { BN_free(number_); }
        Value(const Value &other) : Value() { *this = other; }
        // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): BN_copy allows it.
        Value &operator=(const Value &other) {
            checked(BN_copy(number_, other.number_));
            return *this;
        }
        [[nodiscard]] BIGNUM *get() const { return number_; }

      private:
        BIGNUM *number_ = checked(BN_new());
    };

    OpensslRing(sdk::Host, const Words &p) : bytes_(static_cast<int>(8 * p.size())) {
        read(p_, p);
        checked(BN_MONT_CTX_set(montgomery_.get(), p_.get(), scratch_.get()));
    }

    [[nodiscard]] size_t r_bits() const { return 8 * bytes_; }

    void read(Value &value, const Words &words) const {
        checked(BN_lebin2bn(reinterpret_cast<const uint8_t *>(words.data()), bytes_, value.get()));
    }

    void write(const Value &value, Words &words) const {
        checked(BN_bn2lebinpad(value.get(), reinterpret_cast<uint8_t *>(words.data()), bytes_) > 0);
    }

    void multiply(Value &a, const Value &b) {
        checked(
            BN_mod_mul_montgomery(a.get(), a.get(), b.get(), montgomery_.get(), scratch_.get()));
    }

    void invert(Value &a) { checked(BN_mod_inverse(a.get(), a.get(), p_.get(), scratch_.get())); }

  private:
    int bytes_;
    Value p_;
    std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> scratch_{checked(BN_CTX_new()), BN_CTX_free};
    std::unique_ptr<BN_MONT_CTX, decltype(&BN_MONT_CTX_free)> montgomery_{
        checked(BN_MONT_CTX_new()), BN_MONT_CTX_free};
};

} // namespace msb::muhash
