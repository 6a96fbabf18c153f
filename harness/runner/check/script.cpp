#include "check/script.hpp"

#include "core/errors.hpp"

#include <algorithm>
#include <sstream>

namespace msb {

namespace {

/// [COUNT*]HEX[/HEX]
void add_item(Step &step, std::string_view word) {
    const size_t star = word.find('*');
    const size_t slash = word.find('/');
    const size_t first = star == std::string_view::npos ? 0 : star + 1;
    step.multiplicities.push_back(first == 0 ? 1 : parse_integer(word.substr(0, star), "count"));
    step.items.push_back(parse_hex_word(word.substr(first, slash - first)));
    if (slash != std::string_view::npos) {
        step.extras.resize(step.items.size());
        step.extras.back() = parse_hex_word(word.substr(slash + 1));
    }
}

bool applies(const Impl &impl, const Step &step) {
    return (step.operation == "new" || impl.has(step.operation)) &&
           std::ranges::all_of(step.settings, [&](const std::string &setting) {
               return impl.find_param(setting.substr(0, setting.find('='))) != nullptr;
           });
}

void check_step(Interpreter &interpreter, const Step &step) {
    ByteList outputs;
    try {
        outputs = interpreter.run(step);
    } catch (const Refusal &) {
        if (step.expects_refusal) return;
        throw;
    }
    if (step.expects_refusal) throw Failure("it accepted what it must refuse");
    if (!step.expected) return;
    if (outputs.size() != step.expected->size()) {
        throw Failure("the answer must list one output for each item");
    }
    const auto [got, wanted] = std::ranges::mismatch(outputs, *step.expected);
    if (got != outputs.end()) {
        throw Failure("got " + quote(hex_word(*got)) + ", expected " + quote(hex_word(*wanted)));
    }
}

size_t check_script(const Impl &impl, Host &host, const std::string &script, bool batched) {
    Interpreter interpreter(impl, host);
    std::istringstream lines(script);
    size_t checked = 0;
    bool skipping = false;
    for (std::string line; std::getline(lines, line);) {
        std::string operation;
        try {
            std::optional<Step> step = parse_step(line);
            if (!step) continue;
            if (batched && (step->operation == "add" || step->operation == "remove") &&
                impl.has(step->operation + "-batch")) {
                step->operation += "-batch";
            }
            operation = step->operation;
            // What follows a step that cannot run would meet the wrong state.
            skipping = (skipping && operation != "new") || !applies(impl, *step);
            if (skipping) continue;
            check_step(interpreter, *step);
            checked += step->expected ? 1 : 0;
        } catch (const std::runtime_error &error) {
            throw Failure("wrong known answer " + std::to_string(checked + 1) + " (" +
                          (operation.empty() ? quote(line) : operation) +
                          (batched ? ", in batches" : "") + "): " + error.what());
        }
    }
    return checked;
}

} // namespace

std::optional<Step> parse_step(const std::string &line) {
    std::istringstream words(line);
    Step step;
    if (!(words >> step.operation) || step.operation.starts_with('#')) return std::nullopt;
    for (std::string word; words >> word;) {
        if (word == "->") {
            step.expected.emplace();
        } else if (step.expected && word == "refused") {
            step.expected.reset();
            step.expects_refusal = true;
        } else if (step.expected) {
            step.expected->push_back(parse_hex_word(word));
        } else if (word.find('=') != std::string::npos) {
            step.settings.push_back(word);
        } else {
            add_item(step, word);
        }
    }
    if (!step.extras.empty()) step.extras.resize(step.items.size());
    if (std::ranges::all_of(step.multiplicities, [](int64_t count) { return count == 1; })) {
        step.multiplicities.clear();
    }
    return step;
}

ByteList Interpreter::run(const Step &step) {
    const Params params(*impl_, step.settings);
    if (step.operation == "new") {
        State fresh({impl_, host_, params});
        other_ = std::move(state_);
        state_ = std::move(fresh);
        return {};
    }
    if (!state_) state_.emplace(Factory{impl_, host_});
    const msb_operation &operation = impl_->operation(step.operation);
    if ((operation.flags & MSB_OP_NEEDS_OTHER) != 0 && !other_) {
        throw UsageError(step.operation + " needs a second state: use `new` again first");
    }
    const bool probe = (operation.flags & MSB_OP_PROBE) != 0;
    const std::vector<msb_bytes> items = probe ? std::vector<msb_bytes>() : borrow(step.items);
    return state_->call(step.operation,
                        Inputs{.items = items,
                               .multiplicities = step.multiplicities,
                               .extras = borrow(step.extras),
                               .other = other_ ? &*other_ : nullptr,
                               .params = params.size() == 0 ? nullptr : &params,
                               .repeats = probe ? std::max<size_t>(operation.granularity, 1) : 0});
}

size_t check_known_answers(const Impl &impl, Host &host, const std::string &script) {
    const size_t checked = check_script(impl, host, script, false);
    if (impl.kind == MSB_KIND_MULTISET_HASH && impl.has("add-batch")) {
        check_script(impl, host, script, true);
    }
    return checked;
}

} // namespace msb
