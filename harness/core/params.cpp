#include "core/params.hpp"

#include "core/errors.hpp"

#include <algorithm>

namespace msb {

namespace {

Bytes parse_hex_param(const std::string &name, const std::string &text) {
    try {
        return parse_hex_word(text);
    } catch (const UsageError &error) {
        throw UsageError("the parameter " + name + " has " + error.what());
    }
}

} // namespace

Params::Params(const Impl &impl, const std::vector<std::string> &settings) {
    for (const std::string &setting : settings) {
        const size_t equals = setting.find('=');
        const std::string name = setting.substr(0, equals);
        const msb_param_info *info = impl.find_param(name);
        if (info == nullptr || equals == std::string::npos) {
            throw UsageError(std::string(impl.info.name) + " has no parameter " + quote(name));
        }
        if (has(name)) throw UsageError("the parameter " + quote(name) + " is given twice");
        const std::string text = setting.substr(equals + 1);
        msb_param value{info->name, 0, {}};
        if (info->type == MSB_PARAM_INTEGER) {
            value.integer = parse_integer(text, name);
        } else {
            storage_.push_back(std::make_shared<const Bytes>(
                info->type == MSB_PARAM_BYTES ? parse_hex_param(name, text)
                                              : Bytes(text.begin(), text.end())));
            value.bytes = borrow(*storage_.back());
        }
        values_.push_back(value);
    }
}

Params Params::with_default(const Impl &impl, const char *name, size_t value) const {
    Params copy = *this;
    if (const msb_param_info *info = impl.find_param(name); info != nullptr && !has(name)) {
        copy.values_.push_back({info->name, static_cast<int64_t>(value), {}});
    }
    return copy;
}

bool Params::has(std::string_view name) const {
    return std::ranges::find(values_, name, &msb_param::name) != values_.end();
}

Bytes parse_hex_word(std::string_view word) {
    Bytes bytes;
    if (word != ".") append_hex(word, bytes);
    return bytes;
}

std::string hex_word(const Bytes &bytes) { return bytes.empty() ? "." : to_hex(bytes); }

} // namespace msb
