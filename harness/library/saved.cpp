#include "library/saved.hpp"

#include "core/errors.hpp"

#include <blake2.h>

#include <algorithm>

namespace msb {

namespace {

using View = std::span<const uint8_t>;

constexpr uint64_t format_version = 1;
constexpr size_t number_bytes = 8;
constexpr size_t checksum_bytes = 32;
constexpr size_t fingerprint_bytes = 16;

Bytes hash(View message, size_t size) {
    Bytes out(size);
    blake2b_state state;
    blake2b_init(&state, size);
    blake2b_update(&state, message.data(), message.size());
    blake2b_final(&state, out.data(), size);
    return out;
}

void append_number(Bytes &out, uint64_t number) {
    for (size_t i = 0; i < number_bytes; ++i) out.push_back(static_cast<uint8_t>(number >> 8 * i));
}

void append_field(Bytes &out, const auto &field) {
    append_number(out, field.size());
    out.insert(out.end(), field.begin(), field.end());
}

[[noreturn]] void damaged() { throw UsageError("the saved state is damaged or cut short"); }

View take(View &rest, uint64_t size) {
    if (size > rest.size()) damaged();
    const View front = rest.first(size);
    rest = rest.subspan(size);
    return front;
}

uint64_t take_number(View &rest) {
    const View bytes = take(rest, number_bytes);
    uint64_t number = 0;
    for (size_t i = 0; i < number_bytes; ++i) number |= uint64_t{bytes[i]} << 8 * i;
    return number;
}

template <class Field> Field take_field(View &rest) {
    const View bytes = take(rest, take_number(rest));
    return Field(bytes.begin(), bytes.end());
}

std::string listed(const std::vector<std::string> &params) {
    std::string text;
    for (const std::string &each : params) text += (text.empty() ? "" : ", ") + quote(each);
    return text.empty() ? "none" : text;
}

} // namespace

Identity Identity::of(const Recipe &recipe) {
    Identity identity{recipe.scheme->info.id, recipe.params, {}};
    if (recipe.key) {
        constexpr std::string_view label = "msetbench key fingerprint";
        Bytes message(label.begin(), label.end());
        std::ranges::copy(*recipe.key, std::back_inserter(message));
        identity.key_fingerprint = hash(message, fingerprint_bytes);
    }
    return identity;
}

void Identity::require_same(const Identity &other) const {
    if (other.scheme != scheme) {
        throw UsageError("the state is of the scheme " + quote(other.scheme) + ", not " +
                         quote(scheme));
    }
    if (other.key_fingerprint != key_fingerprint) {
        throw UsageError(
            key_fingerprint.empty()         ? "the state was made with a key, and none is given"
            : other.key_fingerprint.empty() ? "the state was made without a key, and one is given"
                                            : "the state was made with another key");
    }
    if (other.params != params) {
        throw UsageError("the state has other parameters: " + listed(other.params) + " against " +
                         listed(params));
    }
}

Bytes Saved::bytes() const {
    Bytes out(signature.begin(), signature.end());
    append_number(out, format_version);
    append_field(out, identity.scheme);
    append_field(out, identity.key_fingerprint);
    append_number(out, identity.params.size());
    for (const std::string &param : identity.params) append_field(out, param);
    append_field(out, body);
    std::ranges::copy(hash(out, checksum_bytes), std::back_inserter(out));
    return out;
}

Saved Saved::parse(View bytes) {
    if (!as_text(bytes).starts_with(signature)) throw UsageError("this is not a saved state");
    View rest = bytes.subspan(signature.size());
    if (const uint64_t version = take_number(rest); version != format_version) {
        throw UsageError("the saved state has the format version " + std::to_string(version) +
                         ", so it is damaged or from a later release");
    }
    Saved saved;
    saved.identity.scheme = take_field<std::string>(rest);
    saved.identity.key_fingerprint = take_field<Bytes>(rest);
    for (uint64_t left = take_number(rest); left > 0; --left) {
        saved.identity.params.push_back(take_field<std::string>(rest));
    }
    saved.body = take_field<Bytes>(rest);
    const View covered = bytes.first(bytes.size() - rest.size());
    if (!std::ranges::equal(rest, hash(covered, checksum_bytes))) damaged();
    return saved;
}

} // namespace msb
