#include "digest/digest.hpp"
#include "commands/commands.hpp"
#include "commands/output.hpp"
#include "core/errors.hpp"

#include <algorithm>
#include <cstdio>

namespace msb {

void digest_command(const Arguments &arguments) {
    const Plugin plugin = load_plugin(arguments.at(0));
    const Impl &impl = plugin.scheme(arguments.at(1)).impl(arguments.at(2));
    const Format format = parse_format(arguments.at(3));
    const auto batch = static_cast<size_t>(parse_integer(arguments.at(4), "the batch size"));
    const auto dashes = std::find(arguments.begin() + 5, arguments.end(), "--");
    if (dashes == arguments.end()) throw UsageError("the files must follow '--'");

    const Factory factory{&impl, &Host::start(Pages::prefer),
                          Params(impl, Arguments(arguments.begin() + 5, dashes))};
    Digested result;
    try {
        result = digest_files(factory, format, batch, Arguments(dashes + 1, arguments.end()));
    } catch (const Refusal &error) {
        throw UsageError(error.what());
    }
    print_line(to_hex(result.digest));
    if (result.empty_lines > 0) {
        std::fprintf(stderr, "msetbench: note: %zu empty %s taken as the empty element\n",
                     result.empty_lines, result.empty_lines == 1 ? "line was" : "lines were");
    }
}

} // namespace msb
