// The ring of muhash.hpp on OpenSSL's Montgomery multiplication.
//
// OpenSSL's fastest code takes only multiples of four words, and no size should lose by that. So
// where p is k bits short of that, the work is done modulo p (2^k - 1). That code also wants
// operands of full length, so p 2^(k - 1) is added to each.
#pragma once

#include "muhash/moduli.hpp"

#include <gmp.h>
#include <openssl/bn.h>

#include <memory>
#include <stdexcept>
#include <utility>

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
        Value(const Value &other) : number_(checked(BN_dup(other.number_))) {}
        Value(Value &&other) noexcept : number_(std::exchange(other.number_, nullptr)) {}
        Value &operator=(Value other) noexcept {
            std::swap(number_, other.number_);
            return *this;
        }
        [[nodiscard]] BIGNUM *get() const { return number_; }

      private:
        BIGNUM *number_ = checked(BN_new());
    };

    explicit OpensslRing(const Words &p) : words_((p.size() + 3) / 4 * 4), padded_(words_) {
        from_words(p_, p);
        Value multiple = p_;
        if (words_ != p.size()) {
            const int spare_bits = static_cast<int>(64 * (words_ - p.size()));
            checked(BN_lshift(multiple.get(), p_.get(), spare_bits - 1));
            padding_.resize(words_);
            to_words(multiple, padding_);
            checked(BN_lshift1(multiple.get(), multiple.get()));
            checked(BN_sub(multiple.get(), multiple.get(), p_.get()));
        }
        checked(BN_MONT_CTX_set(montgomery_.get(), multiple.get(), scratch_.get()));
    }

    [[nodiscard]] size_t r_bits() const { return 64 * words_; }

    void read(Value &value, const Words &words) {
        if (padding_.empty()) return from_words(value, words);
        mpn_add(padded_.data(), padding_.data(), words_, words.data(), words.size());
        from_words(value, padded_);
    }

    void write(const Value &value, Words &words) {
        checked(BN_nnmod(reduced_.get(), value.get(), p_.get(), scratch_.get()));
        to_words(reduced_, words);
    }

    void multiply(Value &a, const Value &b) {
        checked(
            BN_mod_mul_montgomery(a.get(), a.get(), b.get(), montgomery_.get(), scratch_.get()));
    }

    void invert(Value &a) { checked(BN_mod_inverse(a.get(), a.get(), p_.get(), scratch_.get())); }

  private:
    static void from_words(Value &value, const Words &words) {
        checked(BN_lebin2bn(reinterpret_cast<const uint8_t *>(words.data()), 8 * words.size(),
                            value.get()));
    }
    static void to_words(const Value &value, Words &words) {
        checked(BN_bn2lebinpad(value.get(), reinterpret_cast<uint8_t *>(words.data()),
                               8 * words.size()) > 0);
    }

    size_t words_;
    Words padding_; ///< Empty if p needs none
    Words padded_;
    Value p_, reduced_;
    std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> scratch_{checked(BN_CTX_new()), BN_CTX_free};
    std::unique_ptr<BN_MONT_CTX, decltype(&BN_MONT_CTX_free)> montgomery_{
        checked(BN_MONT_CTX_new()), BN_MONT_CTX_free};
};

/// OpenSSL multiplies faster than GMP at most sizes, but inverts several times slower.
class MixedRing : public OpensslRing {
  public:
    explicit MixedRing(const Words &p) : OpensslRing(p), modulus_(p) {}

    void invert(Value &a) {
        Words words(modulus_.size());
        write(a, words);
        invert_vartime(words, modulus_);
        read(a, words);
    }

  private:
    const Words &modulus_;
};

} // namespace msb::muhash
