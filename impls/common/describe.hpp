// Describes C++ state classes as a plugin, and keeps their exceptions inside it.
//
// A state class has a constructor (Host, const Params &, arguments of its own...) and a member
// function `void name(const Call &)` for each operation. impls/yardsticks is the smallest example.
#pragma once

#include "common/call.hpp"

#include <functional>
#include <vector>

namespace msb::sdk {

/// The optional fields of msb_operation. The strings must be literals.
struct Shape {
    uint32_t flags = 0;
    const char *summary = nullptr;
    const char *items_from = nullptr;
    const char *extras_from = nullptr;
    const char *same_as = nullptr;
    size_t item_bytes = 0;
    size_t granularity = 0;
};

/// An implementation. The fields mean what they do in msb_impl; an empty string is NULL.
struct Impl {
    std::string name;
    std::string summary;
    std::string unavailable;
    std::string constant_time;
    std::function<void *(Host, const Params &)> create;
    void (*destroy)(void *) = nullptr;
    std::vector<msb_operation> operations;
    std::vector<msb_param_info> params;
};

/// A scheme. The fields mean what they do in msb_scheme.
struct Scheme {
    std::string id{};
    uint32_t kind = 0;
    std::string summary{};
    std::string family{};
    std::string source{};
    double security_bits = 0;
    std::string assumption{};
    std::vector<std::string> caveats{};
    uint32_t flags = 0;
    size_t digest_bytes = 0;
    size_t state_bytes = 0;
    size_t witness_bytes = 0;
    size_t public_bytes = 0;
    std::vector<std::pair<std::string, std::string>> properties{};
    std::vector<Impl> impls{};
};

/// The status for the exception in flight, whose message goes to the host.
msb_status status_of_exception(Host host) noexcept;

template <class State> class ImplOf : public Impl {
  public:
    /// `args` are copied, and passed to every State's constructor after the parameters.
    template <class... Args> ImplOf(std::string impl_name, std::string what, const Args &...args) {
        name = std::move(impl_name);
        summary = std::move(what);
        create = [... args = args](Host host, const Params &given) -> void * {
            return new Boxed<State>(host, given, args...);
        };
        destroy = [](void *state) { delete static_cast<Boxed<State> *>(state); };
    }

    /// `Method` is a member function, or a function of (State &, const Call &).
    template <auto Method> ImplOf &operation(const char *op_name, const Shape &shape = {}) {
        operations.push_back({sizeof(msb_operation), op_name, &run<Method>, shape.flags,
                              shape.summary, shape.items_from, shape.extras_from, shape.same_as,
                              shape.item_bytes, shape.granularity});
        return *this;
    }
    ImplOf &param(const char *param_name, uint32_t type, const char *what, const char *example) {
        params.push_back({sizeof(msb_param_info), param_name, type, what, example});
        return *this;
    }

  private:
    template <auto Method> static msb_status run(void *state, const msb_call *call) noexcept {
        auto &boxed = *static_cast<Boxed<State> *>(state);
        try {
            std::invoke(Method, boxed.state, Call(call));
            return MSB_OK;
        } catch (...) {
            return status_of_exception(boxed.host);
        }
    }
};

struct Plugin {
    std::string name{};
    std::vector<Scheme> schemes{};
    std::vector<std::pair<std::string, std::string>> libraries{};
};

/// The C description of what `describe` returns, made once; null if `describe` throws. Each scheme
/// gets the known answers under its `[id]` heading in the ANSWERS files of msb_add_plugin.
const msb_plugin *publish(Plugin (*describe)()) noexcept;

} // namespace msb::sdk
