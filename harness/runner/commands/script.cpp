#include "check/script.hpp"
#include "commands/commands.hpp"
#include "commands/output.hpp"
#include "core/errors.hpp"

#include <iostream>

namespace msb {

void script_command(const Arguments &arguments) {
    const Plugin plugin = load_plugin(arguments.at(0));
    Interpreter interpreter(plugin.scheme(arguments.at(1)).impl(arguments.at(2)),
                            Host::start(Pages::heap));
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        std::string answer = "ok";
        try {
            const std::optional<Step> step = parse_step(line);
            if (!step) continue;
            for (const Bytes &output : interpreter.run(*step)) answer += " " + hex_word(output);
        } catch (const Refusal &error) {
            answer = std::string("refused ") + error.what();
        } catch (const std::runtime_error &error) {
            answer = std::string("error ") + error.what();
        }
        print_line(answer);
    }
}

} // namespace msb
