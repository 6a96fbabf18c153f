// The C functions of library.h: pointers in, statuses out.
#include <msetbench/library.h>

#include "core/errors.hpp"
#include "library/display.hpp"
#include "library/set.hpp"

#include <dlfcn.h>

#include <memory>

struct msb_set {
    msb::Set set;
    msb::Bytes output{};
    std::string text{};
};

namespace {

using namespace msb;

thread_local std::string last_error;

/// Found at load time, because the loader may know this file by a relative path.
const std::filesystem::path own_folder = []() noexcept {
    Dl_info info{};
    if (dladdr(reinterpret_cast<void *>(&msb_error), &info) == 0) return std::filesystem::path();
    std::error_code ignored;
    return std::filesystem::canonical(info.dli_fname, ignored).parent_path();
}();

// Neither is ever destroyed, so sets may outlive main.
const Registry &registry() {
    static const Registry *const instance = new Registry(own_folder / "plugins");
    return *instance;
}

Host &host() {
    static Host &instance = Host::start(Pages::transparent);
    return instance;
}

msb_status failed(msb_status status, const char *message) noexcept {
    try {
        last_error = message;
    } catch (const std::bad_alloc &) {
        last_error.clear();
    }
    return status;
}

msb_status guarded(const auto &work) noexcept {
    try {
        work();
        return MSB_OK;
    } catch (const UsageError &error) {
        return failed(MSB_BAD_INPUT, error.what());
    } catch (const Refusal &error) {
        return failed(MSB_BAD_INPUT, error.what());
    } catch (const std::bad_alloc &) {
        return failed(MSB_NO_MEMORY, "out of memory");
    } catch (const std::exception &error) {
        return failed(MSB_FAILED, error.what());
    }
}

template <class T> T *given(T *pointer, const char *what) {
    if (pointer == nullptr) throw UsageError(std::string(what) + " is NULL");
    return pointer;
}

Set &set_of(msb_set *set) { return given(set, "the set")->set; }

template <class T> std::span<const T> list_of(const T *first, size_t count) {
    return {count == 0 ? first : given(first, "an input that is not empty"), count};
}

msb_bytes bytes_of(const void *data, size_t size) {
    return {list_of(static_cast<const uint8_t *>(data), size).data(), size};
}

std::span<const int64_t> counts_of(const int64_t *multiplicities, size_t count) {
    return {multiplicities, multiplicities == nullptr ? 0 : count};
}

Request request_of(const msb_options *from) {
    if (from == nullptr) return {};
    const msb_options options = widen(from, "msb_options");
    Request request{.impl = options.impl == nullptr ? "" : options.impl};
    if (options.key.data != nullptr) request.key = copy_of(options.key);
    for (const char *param : entries(options.params)) request.params.emplace_back(param);
    return request;
}

msb_status make(msb_set **out, const auto &maker) noexcept {
    return guarded([&] {
        *given(out, "the output") = nullptr;
        *out = std::make_unique<msb_set>(msb_set{maker()}).release();
    });
}

msb_status output(msb_set *set, msb_bytes *out, const auto &producer) noexcept {
    return guarded([&] {
        given(out, "the output");
        Bytes bytes = producer(set_of(set));
        set->output = std::move(bytes);
        *out = borrow(set->output);
    });
}

msb_status update(msb_set *set, Sign sign, const void *element, size_t size, int64_t copies) {
    return guarded([&] { set_of(set).update(sign, bytes_of(element, size), copies); });
}

msb_status update_many(msb_set *set, Sign sign, const msb_bytes *elements,
                       const int64_t *multiplicities, size_t count) {
    return guarded([&] {
        set_of(set).update(sign, list_of(elements, count), counts_of(multiplicities, count));
    });
}

msb_status update_packed(msb_set *set, Sign sign, const void *elements, size_t element_size,
                         const int64_t *multiplicities, size_t count) {
    return guarded([&] {
        size_t total = 0;
        if (__builtin_mul_overflow(element_size, count, &total)) {
            throw UsageError("the elements would not fit in memory");
        }
        set_of(set).update_packed(sign, bytes_of(elements, total).data, element_size, count,
                                  counts_of(multiplicities, count));
    });
}

msb_status prove(msb_set *set, const char *operation, const void *element, size_t size,
                 msb_bytes *out) {
    return output(set, out, [&](Set &inner) {
        const msb_bytes item = bytes_of(element, size);
        return inner.call(operation, {.items = {&item, 1}});
    });
}

msb_status judge(msb_set *set, const char *operation, const void *element, size_t size,
                 const void *witness, size_t witness_size, int *accepted) {
    return guarded([&] {
        *given(accepted, "the output") = 0;
        const msb_bytes item = bytes_of(element, size);
        const msb_bytes extra = bytes_of(witness, witness_size);
        const Bytes verdict =
            set_of(set).call(operation, {.items = {&item, 1}, .extras = {&extra, 1}});
        *accepted = verdict == Bytes{1} ? 1 : 0;
    });
}

} // namespace

const char *msb_error() { return last_error.c_str(); }

msb_status msb_create(const char *scheme, const msb_options *options, msb_set **out) {
    return make(out, [&] {
        Request request = request_of(options);
        request.scheme = given(scheme, "the scheme");
        return Set(registry().recipe(request), host());
    });
}

msb_status msb_load(const void *saved, size_t size, const msb_options *options, msb_set **out) {
    return make(out, [&] {
        const Saved state = Saved::parse(list_of(static_cast<const uint8_t *>(saved), size));
        Set set(registry().recipe(completed(request_of(options), state.identity)), host());
        set.load(state);
        return set;
    });
}

msb_status msb_copy(msb_set *set, msb_set **out) {
    return make(out, [&] { return set_of(set).copy(); });
}

void msb_destroy(msb_set *set) { delete set; }

const msb_scheme *msb_scheme_of(const msb_set *set) { return &set->set.recipe().scheme->info; }
const msb_impl *msb_impl_of(const msb_set *set) { return &set->set.recipe().impl->info; }

const char *msb_take_warning(msb_set *set) {
    std::vector<std::string> &warnings = set->set.warnings();
    if (warnings.empty()) return nullptr;
    set->text = std::move(warnings.front());
    warnings.erase(warnings.begin());
    return set->text.c_str();
}

msb_status msb_add(msb_set *set, const void *element, size_t size) {
    return update(set, Sign::add, element, size, 1);
}

msb_status msb_remove(msb_set *set, const void *element, size_t size) {
    return update(set, Sign::remove, element, size, 1);
}

msb_status msb_update(msb_set *set, const void *element, size_t size, int64_t multiplicity) {
    return update(set, Sign::add, element, size, multiplicity);
}

msb_status msb_add_many(msb_set *set, const msb_bytes *elements, const int64_t *multiplicities,
                        size_t count) {
    return update_many(set, Sign::add, elements, multiplicities, count);
}

msb_status msb_remove_many(msb_set *set, const msb_bytes *elements, const int64_t *multiplicities,
                           size_t count) {
    return update_many(set, Sign::remove, elements, multiplicities, count);
}

msb_status msb_add_packed(msb_set *set, const void *elements, size_t element_size,
                          const int64_t *multiplicities, size_t count) {
    return update_packed(set, Sign::add, elements, element_size, multiplicities, count);
}

msb_status msb_remove_packed(msb_set *set, const void *elements, size_t element_size,
                             const int64_t *multiplicities, size_t count) {
    return update_packed(set, Sign::remove, elements, element_size, multiplicities, count);
}

msb_status msb_merge(msb_set *set, msb_set *other) {
    return guarded([&] { set_of(set).merge(Sign::add, set_of(other)); });
}

msb_status msb_subtract(msb_set *set, msb_set *other) {
    return guarded([&] { set_of(set).merge(Sign::remove, set_of(other)); });
}

msb_status msb_digest(msb_set *set, msb_bytes *out) {
    return output(set, out, [](Set &inner) { return inner.call("digest"); });
}

msb_status msb_native_digest(msb_set *set, const char **out) {
    return guarded([&] {
        given(out, "the output");
        Bytes digest = set_of(set).call("digest");
        set->text = native_form(*set->set.recipe().scheme, std::move(digest));
        *out = set->text.c_str();
    });
}

msb_status msb_decode(msb_set *set, const void *digest, size_t size) {
    return guarded([&] {
        const msb_bytes item = bytes_of(digest, size);
        set_of(set).apply("decode", {.items = {&item, 1}});
    });
}

msb_status msb_save(msb_set *set, msb_bytes *out) {
    return output(set, out, [](Set &inner) { return inner.save().bytes(); });
}

msb_status msb_build(msb_set *set, const msb_bytes *elements, size_t count) {
    return guarded([&] { set_of(set).apply("build", {.items = list_of(elements, count)}); });
}

msb_status msb_witness(msb_set *set, const void *element, size_t size, msb_bytes *out) {
    return prove(set, "witness", element, size, out);
}

msb_status msb_witness_absent(msb_set *set, const void *element, size_t size, msb_bytes *out) {
    return prove(set, "witness-absent", element, size, out);
}

msb_status msb_verify(msb_set *set, const void *element, size_t size, const void *witness,
                      size_t witness_size, int *accepted) {
    return judge(set, "verify", element, size, witness, witness_size, accepted);
}

msb_status msb_verify_absent(msb_set *set, const void *element, size_t size, const void *witness,
                             size_t witness_size, int *accepted) {
    return judge(set, "verify-absent", element, size, witness, witness_size, accepted);
}
