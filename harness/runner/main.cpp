#include "commands/commands.hpp"
#include "commands/output.hpp"
#include "core/errors.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <map>

namespace {

using namespace msb;

void run(const Arguments &words) {
    struct Command {
        void (*run)(const Arguments &);
        size_t least_arguments;
        bool supervised; ///< The front waits for it and reports a crash, so it may leave no trace
    };
    const std::map<std::string, Command> commands{
        {"describe", {describe_command, 1, true}}, {"check", {check_command, 3, true}},
        {"measure", {measure_command, 0, true}},   {"probe", {probe_command, 0, true}},
        {"leakage", {leakage_command, 0, true}},   {"script", {script_command, 3, false}},
        {"digest", {digest_command, 1, false}}};
    const auto found = words.empty() ? commands.end() : commands.find(words.front());
    if (found == commands.end() || words.size() <= found->second.least_arguments) {
        throw UsageError("this program is run by the msetbench command");
    }
    if (found->second.supervised) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
    }
    reserve_output();
    found->second.run(Arguments(words.begin() + 1, words.end()));
}

} // namespace

int main(int argc, char **argv) {
    try {
        run(Arguments(argv + 1, argv + argc));
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "msetbench: %s\n", error.what());
        return dynamic_cast<const UsageError *>(&error) != nullptr ? 2 : 1;
    }
}
