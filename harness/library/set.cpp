#include "library/set.hpp"

#include "core/errors.hpp"
#include "core/kinds.hpp"

#include <algorithm>
#include <array>

namespace msb {

namespace {

/// Past this, a buffer gains no speed. An element this long is not copied at all.
constexpr size_t most_waiting_bytes = size_t{256} << 10;

Params params_of(const Recipe &recipe) {
    std::vector<std::string> settings = recipe.params;
    if (recipe.key) settings.push_back("key=" + hex_word(*recipe.key));
    return {*recipe.impl, settings};
}

const char *unfitness(uint32_t flags) {
    if ((flags & MSB_SCHEME_BROKEN) != 0) return " is broken";
    if ((flags & MSB_SCHEME_TIMING_ONLY) != 0)
        return " has parameters that are fit only for timing";
    if ((flags & MSB_SCHEME_LEGACY) != 0) return " is here only to reproduce a paper";
    return nullptr;
}

template <class T> std::span<const T> piece(std::span<const T> list, size_t at, size_t most) {
    return list.empty() ? list : list.subspan(at, std::min(most, list.size() - at));
}

} // namespace

Set::Set(const Recipe &recipe, Host &host, size_t batch)
    : recipe_(recipe), host_(&host), batch_(batch), state_({recipe.impl, &host, params_of(recipe)}),
      removes_(recipe.impl->has("remove")) {
    const msb_scheme &scheme = recipe.scheme->info;
    if (const char *reason = unfitness(scheme.flags)) {
        warnings_.push_back(std::string(scheme.id) + reason + ": do not rely on it");
    }
    if (const std::string_view bits = property(*recipe.scheme, "multiplicity_bits");
        !bits.empty()) {
        multiplicity_bits_ = parse_integer(bits, "the property multiplicity_bits");
    }
}

void Set::require_kind(uint32_t kind) const {
    if (recipe_.impl->kind == kind) return;
    throw UsageError(std::string(recipe_.scheme->info.id) + " is of the kind " +
                     std::string(kind_name(recipe_.impl->kind)) + ", and this needs the kind " +
                     std::string(kind_name(kind)));
}

void Set::require(std::string_view operation) const {
    if (recipe_.impl->has(operation)) return;
    throw UsageError(std::string(recipe_.scheme->info.id) + "/" + recipe_.impl->info.name +
                     " has no operation " + quote(operation));
}

void Set::require_whole() const {
    if (spoiled_) throw Failure("an earlier update failed, so the set's contents are unknown");
}

void Set::admit(Sign sign, std::span<const int64_t> multiplicities) {
    require_whole();
    if (!removes_ && (sign == Sign::remove ||
                      std::ranges::any_of(multiplicities, [](int64_t each) { return each < 0; }))) {
        require("remove");
    }
    if (multiplicities.empty()) return;
    require_kind(MSB_KIND_MULTISET_HASH);
    if (multiplicity_bits_ <= 0 || multiplicity_bits_ > 62) return;
    const int64_t period = int64_t{1} << multiplicity_bits_;
    const auto wrapping = std::ranges::find_if(
        multiplicities, [&](int64_t each) { return each >= period || each <= -period; });
    if (wrapping == multiplicities.end()) return;
    warnings_.push_back("the multiplicity " + std::to_string(*wrapping) + " wraps: in " +
                        recipe_.scheme->info.id + ", " + std::to_string(period) +
                        " copies of an element cancel");
    multiplicity_bits_ = 0;
}

void Set::hash(Sign sign, std::span<const msb_bytes> elements,
               std::span<const int64_t> multiplicities) {
    const char *operation = sign == Sign::add ? "add-batch" : "remove-batch";
    if (batch_ == 1 || !recipe_.impl->has(operation))
        operation = sign == Sign::add ? "add" : "remove";
    spoiled_ = true;
    try {
        for (size_t at = 0; at < elements.size(); at += batch_) {
            state_.apply(operation, {.items = piece(elements, at, batch_),
                                     .multiplicities = piece(multiplicities, at, batch_)});
        }
    } catch (const Refusal &refusal) {
        // Earlier pieces are in, and buffered elements were already accepted from the caller.
        throw Failure(refusal.what());
    }
    spoiled_ = false;
}

void Set::flush(Sign sign, Elements &waiting) {
    hash(sign, waiting.items(), waiting.multiplicities());
    waiting.clear();
}

void Set::flush() {
    require_whole();
    for (const Sign sign : {Sign::add, Sign::remove}) {
        auto &[plain, counted] = waiting_[static_cast<size_t>(sign)];
        flush(sign, plain);
        flush(sign, counted);
    }
}

void Set::update(Sign sign, msb_bytes element, int64_t multiplicity) {
    const std::span<const int64_t> count(&multiplicity, multiplicity == 1 ? 0 : 1);
    if (!is_multiset() || element.size >= most_waiting_bytes) {
        return update(sign, {&element, 1}, count);
    }
    admit(sign, count);
    auto &[plain, counted] = waiting_[static_cast<size_t>(sign)];
    Elements &waiting = count.empty() ? plain : counted;
    spoiled_ = true;
    waiting.push(element);
    if (!count.empty()) waiting.multiplicities().push_back(multiplicity);
    spoiled_ = false;
    if (waiting.size() >= batch_ || waiting.bytes().size() >= most_waiting_bytes) {
        flush(sign, waiting);
    }
}

void Set::update(Sign sign, std::span<const msb_bytes> elements,
                 std::span<const int64_t> multiplicities) {
    admit(sign, multiplicities);
    if (is_multiset()) return hash(sign, elements, multiplicities);
    apply(sign == Sign::add ? "add" : "remove", {.items = elements});
}

void Set::update_packed(Sign sign, const uint8_t *elements, size_t element_size, size_t count,
                        std::span<const int64_t> multiplicities) {
    require_kind(MSB_KIND_MULTISET_HASH);
    admit(sign, multiplicities);
    std::array<msb_bytes, default_batch> items{};
    for (size_t at = 0; at < count; at += items.size()) {
        const size_t size = std::min(items.size(), count - at);
        for (size_t i = 0; i < size; ++i)
            items[i] = {elements + (at + i) * element_size, element_size};
        hash(sign, std::span(items).first(size), piece(multiplicities, at, size));
    }
}

void Set::merge(Sign sign, Set &other) {
    const char *operation = sign == Sign::add ? "merge" : "subtract";
    require_kind(MSB_KIND_MULTISET_HASH);
    require(operation);
    Identity::of(recipe_).require_same(Identity::of(other.recipe_));
    // A plugin merges only a second state of the same implementation.
    if (&other == this || other.recipe_.impl != recipe_.impl) {
        Set twin = empty_twin();
        twin.load(other.save());
        return merge(sign, twin);
    }
    other.flush();
    apply(operation, {.other = &other.state_});
}

void Set::absorb(Set &share) {
    merge(Sign::add, share);
    if (share.warnings_.empty() || multiplicity_bits_ == 0) return;
    warnings_.push_back(share.warnings_.back());
    multiplicity_bits_ = 0;
}

Bytes Set::call(std::string_view operation, const Inputs &inputs) {
    require(operation);
    flush();
    return std::move(state_.call(operation, inputs).front());
}

void Set::apply(std::string_view operation, const Inputs &inputs) {
    require(operation);
    flush();
    spoiled_ = true;
    try {
        state_.apply(operation, inputs);
    } catch (const Refusal &) {
        spoiled_ = false;
        throw;
    }
    spoiled_ = false;
}

Saved Set::save() { return {Identity::of(recipe_), call("save")}; }

void Set::load(const Saved &saved) {
    Identity::of(recipe_).require_same(saved.identity);
    const msb_bytes body = borrow(saved.body);
    apply("load", {.items = {&body, 1}});
}

Set Set::empty_twin() const {
    Set twin(recipe_, *host_, batch_);
    twin.warnings_.clear();
    return twin;
}

Set Set::copy() {
    Set twin = empty_twin();
    twin.load(save());
    return twin;
}

Request completed(Request request, const Identity &saved) {
    if (request.scheme.empty()) request.scheme = saved.scheme;
    if (request.params.empty()) request.params = saved.params;
    return request;
}

} // namespace msb
