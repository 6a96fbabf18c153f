// What a plugin's state class sees of the C interface: the host, parameters, calls and errors.
#pragma once

#include <msetbench/plugin.h>

#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace msb::sdk {

using ByteView = std::span<const uint8_t>;

inline ByteView view(const msb_bytes &bytes) { return {bytes.data, bytes.size}; }

/// Refuses an input or a parameter. Throw it before changing the state.
struct BadInput : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Thrown by Call::output, so ask for outputs before changing the state.
struct ShortBuffer {};

class Host {
  public:
    explicit Host(const msb_host *host) : host_(host) {}

    struct Release {
        const msb_host *host = nullptr;
        size_t bytes = 0;
        void operator()(void *memory) const { host->release(host->context, memory, bytes); }
    };
    template <class T> using Array = std::unique_ptr<T[], Release>;

    /// Uninitialised memory on the run's pages, for tables and working sets.
    template <class T> [[nodiscard]] Array<T> array(size_t count) const {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 64);
        if (count > SIZE_MAX / sizeof(T)) throw std::bad_alloc();
        const size_t bytes = count * sizeof(T);
        void *memory = host_->allocate(host_->context, bytes);
        if (memory == nullptr) throw std::bad_alloc();
        return Array<T>(static_cast<T *>(memory), Release{host_, bytes});
    }

    void random(std::span<uint8_t> out) const {
        host_->random(host_->context, out.data(), out.size());
    }
    void explain(const char *message) const { host_->explain(host_->context, message); }
    [[nodiscard]] std::span<const int32_t> cpus() const { return {host_->cpus, host_->cpu_count}; }

  private:
    const msb_host *host_;
};

class Params {
  public:
    Params() = default;
    Params(const msb_param *params, size_t count) : params_(params, count) {}

    /// The parameter's value, which must lie in [low, high], or `fallback` if it is not given.
    [[nodiscard]] int64_t integer(std::string_view name, int64_t fallback, int64_t low,
                                  int64_t high) const {
        const msb_param *param = find(name);
        if (param == nullptr) return fallback;
        if (param->integer < low || param->integer > high) {
            throw BadInput(std::string(name) + " must be from " + std::to_string(low) + " to " +
                           std::to_string(high) + ", not " + std::to_string(param->integer));
        }
        return param->integer;
    }
    [[nodiscard]] std::optional<ByteView> bytes(std::string_view name) const {
        const msb_param *param = find(name);
        return param == nullptr ? std::nullopt : std::optional(view(param->bytes));
    }
    [[nodiscard]] std::string_view text(std::string_view name, std::string_view fallback) const {
        const msb_param *param = find(name);
        if (param == nullptr) return fallback;
        return {reinterpret_cast<const char *>(param->bytes.data), param->bytes.size};
    }

  private:
    [[nodiscard]] const msb_param *find(std::string_view name) const {
        for (const msb_param &param : params_) {
            if (name == param.name) return &param;
        }
        return nullptr;
    }
    std::span<const msb_param> params_;
};

/// The block behind the interface's `void *state`.
template <class State> struct Boxed {
    template <class... Args>
    Boxed(Host lender, const Params &params, const Args &...args)
        : host(lender), state(lender, params, args...) {}
    Host host;
    State state;
};

class Call {
  public:
    explicit Call(const msb_call *call) : call_(call) {}

    [[nodiscard]] size_t count() const { return call_->count; }
    [[nodiscard]] std::span<const msb_bytes> items() const { return {call_->items, call_->count}; }
    [[nodiscard]] ByteView item(size_t i) const { return view(call_->items[i]); }
    [[nodiscard]] ByteView only_item() const {
        if (call_->count != 1) throw BadInput("this operation takes exactly one item");
        return item(0);
    }
    /// Empty when the call has no extras.
    [[nodiscard]] ByteView extra(size_t i) const {
        return call_->extras == nullptr ? ByteView() : view(call_->extras[i]);
    }
    /// Null when all are 1.
    [[nodiscard]] const int64_t *multiplicities() const { return call_->multiplicities; }
    [[nodiscard]] int64_t multiplicity(size_t i) const {
        return call_->multiplicities == nullptr ? 1 : call_->multiplicities[i];
    }
    [[nodiscard]] Params params() const { return {call_->params, call_->param_count}; }

    template <class State> [[nodiscard]] const State &other() const {
        if (call_->other == nullptr) throw BadInput("this operation needs a second state");
        return static_cast<const Boxed<State> *>(call_->other)->state;
    }

    /// Room for output i.
    [[nodiscard]] std::span<uint8_t> output(size_t i, size_t size) const {
        msb_buffer &buffer = call_->outputs[i];
        buffer.size = size;
        if (size > buffer.capacity) throw ShortBuffer{};
        return {buffer.data, size};
    }
    void write(size_t i, ByteView bytes) const {
        const std::span<uint8_t> room = output(i, bytes.size());
        if (!bytes.empty()) std::memcpy(room.data(), bytes.data(), bytes.size());
    }
    void verdict(size_t i, bool accepted) const { output(i, 1)[0] = accepted ? 1 : 0; }

  private:
    const msb_call *call_;
};

} // namespace msb::sdk
