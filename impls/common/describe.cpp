#include "common/describe.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <sstream>

namespace msb::sdk {

/// Defined in the source that msb_add_plugin generates.
std::string_view embedded_answers();

namespace {

const char *or_null(const std::string &text) { return text.empty() ? nullptr : text.c_str(); }

/// The lines under every heading that names `id`. A heading may list several ids.
std::string answers_for(std::string_view text, const std::string &id) {
    std::string found;
    for (size_t start = text.find("\n["); start != std::string_view::npos;) {
        const size_t close = text.find(']', start);
        const size_t next = text.find("\n[", close);
        std::istringstream heading{std::string(text.substr(start + 2, close - start - 2))};
        const std::istream_iterator<std::string> last;
        if (std::find(std::istream_iterator<std::string>(heading), last, id) != last) {
            found.append(text.substr(close + 1, next - close - 1)).push_back('\n');
        }
        start = next;
    }
    return found;
}

msb_status create(const msb_impl *impl, const msb_host *host, const msb_param *params,
                  size_t param_count, void **state) noexcept {
    try {
        *state = static_cast<const Impl *>(impl->data)->create(Host(host), {params, param_count});
        return MSB_OK;
    } catch (...) {
        return status_of_exception(Host(host));
    }
}

/// Owns the C structs that point into a Plugin.
class Published {
  public:
    explicit Published(Plugin plugin)
        : plugin_(std::move(plugin)),
          root_{sizeof(msb_plugin), plugin_.name.c_str(),
                list(plugin_.schemes, [this](const Scheme &each) { return keep(convert(each)); }),
                properties(plugin_.libraries)} {}

    [[nodiscard]] const msb_plugin *root() const { return &root_; }

  private:
    template <class T> const T *keep(T value) {
        auto owned = std::make_shared<T>(std::move(value));
        kept_.push_back(owned);
        return owned.get();
    }

    template <class T, class Point>
    const std::invoke_result_t<Point, const T &> *list(const std::vector<T> &source, Point point) {
        std::vector<std::invoke_result_t<Point, const T &>> pointers;
        pointers.reserve(source.size() + 1);
        for (const T &each : source) pointers.push_back(point(each));
        pointers.push_back(nullptr);
        return keep(std::move(pointers))->data();
    }

    const msb_property *const *
    properties(const std::vector<std::pair<std::string, std::string>> &pairs) {
        return list(pairs, [this](const auto &pair) {
            return keep(msb_property{pair.first.c_str(), pair.second.c_str()});
        });
    }

    msb_impl convert(const Impl &impl) {
        const auto address = [](const auto &each) { return &each; };
        return {.struct_size = sizeof(msb_impl),
                .name = impl.name.c_str(),
                .create = create,
                .destroy = impl.destroy,
                .operations = list(impl.operations, address),
                .params = list(impl.params, address),
                .summary = or_null(impl.summary),
                .unavailable = or_null(impl.unavailable),
                .constant_time = or_null(impl.constant_time),
                .data = &impl};
    }

    msb_scheme convert(const Scheme &scheme) {
        return {.struct_size = sizeof(msb_scheme),
                .id = scheme.id.c_str(),
                .kind = scheme.kind,
                .impls =
                    list(scheme.impls, [this](const Impl &each) { return keep(convert(each)); }),
                .known_answers = or_null(*keep(answers_for(embedded_answers(), scheme.id))),
                .summary = or_null(scheme.summary),
                .family = or_null(scheme.family),
                .source = or_null(scheme.source),
                .security_bits = scheme.security_bits,
                .assumption = or_null(scheme.assumption),
                .caveats = list(scheme.caveats, [](const std::string &s) { return s.c_str(); }),
                .flags = scheme.flags,
                .digest_bytes = scheme.digest_bytes,
                .state_bytes = scheme.state_bytes,
                .witness_bytes = scheme.witness_bytes,
                .public_bytes = scheme.public_bytes,
                .properties = properties(scheme.properties)};
    }

    Plugin plugin_;
    std::deque<std::shared_ptr<void>> kept_;
    msb_plugin root_;
};

} // namespace

msb_status status_of_exception(Host host) noexcept {
    try {
        throw;
    } catch (const ShortBuffer &) {
        return MSB_SHORT_BUFFER;
    } catch (const BadInput &error) {
        host.explain(error.what());
        return MSB_BAD_INPUT;
    } catch (const std::bad_alloc &) {
        return MSB_NO_MEMORY;
    } catch (const std::exception &error) {
        host.explain(error.what());
        return MSB_FAILED;
    } catch (...) {
        return MSB_FAILED;
    }
}

const msb_plugin *publish(Plugin (*describe)()) noexcept {
    try {
        static const Published published(describe());
        return published.root();
    } catch (...) {
        return nullptr;
    }
}

} // namespace msb::sdk
