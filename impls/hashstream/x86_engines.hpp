// Both Hashstreams on our own kernels.
#pragma once

#include "common/cpu.hpp"
#include "hashstream/kernels.hpp"
#include "hashstream/openssl_engines.hpp"

namespace msb::hashstream {

class Avx2Pc {
  public:
    static constexpr size_t key_bytes = OpensslPc::key_bytes, nonce_bytes = OpensslPc::nonce_bytes;

    Avx2Pc(const uint8_t *key, const sdk::Params &params)
        : stream_key_{load_block(key + 16), load_block(key + 32)}, library_(key, params),
          // OpenSSL's cost per call is repaid sooner where its vectors are twice as wide as ours.
          library_hash_from_(threshold(params, cpu_has(Feature::avx512ifma) ? 4096 : never)),
          library_stream_from_(threshold(params, cpu_has(Isa::avx512) ? 1024 : 8192)) {
        avx2_poly1305_key(key, hash_key_);
    }

    Block hash(ByteView in) {
        if (in.size() >= library_hash_from_) return library_.hash(in);
        return avx2_poly1305(hash_key_, in.data(), in.size());
    }

    void stream(Block hash, Nonce nonce, ByteView in, uint8_t *out) {
        if (in.size() >= library_stream_from_) return library_.stream(hash, nonce, in, out);
        avx2_chacha20(stream_key_[0], stream_key_[1] ^ hash, nonce, in.data(), out, in.size());
    }

  private:
    static constexpr int64_t never = INT64_MAX;

    static size_t threshold(const sdk::Params &params, int64_t fallback) {
        return params.integer("openssl-from", fallback, 0, never);
    }

    Poly1305Key hash_key_;
    Block stream_key_[2];
    OpensslPc library_;
    size_t library_hash_from_, library_stream_from_;
};

class KernelGa {
  public:
    static constexpr size_t key_bytes = OpensslGa::key_bytes, nonce_bytes = OpensslGa::nonce_bytes;

    KernelGa(const uint8_t *key, const sdk::Params &, const GaKernels &kernels)
        : kernels_(kernels) {
        kernels_.set_key(key, keys_);
    }

    [[nodiscard]] Block hash(ByteView in) const {
        return kernels_.hash(keys_, in.data(), in.size());
    }

    void stream(Block hash, Nonce nonce, ByteView in, uint8_t *out) {
        cache_.refresh(nonce, [this](Block seed) { kernels_.derive(keys_, seed); });
        kernels_.stream(keys_, counter_mask(hash, nonce), hash, in.data(), out, in.size());
    }
    void forget_nonce_key() { cache_.forget(); }

  private:
    GaKeys keys_{};
    GaKernels kernels_;
    NonceKeyCache cache_;
};

} // namespace msb::hashstream
