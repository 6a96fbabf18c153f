#include "commands/output.hpp"

#include "core/errors.hpp"
#include "core/state.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstring>

namespace msb {

namespace {

int output = STDOUT_FILENO;

void beat() {
    using Clock = std::chrono::steady_clock;
    static std::atomic<Clock::time_point> last = Clock::now();
    const Clock::time_point now = Clock::now();
    if (now - last.load() < std::chrono::milliseconds(500)) return;
    last = now;
    print_line("");
}

} // namespace

void reserve_output() {
    output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void print_line(std::string line) {
    line.push_back('\n');
    for (size_t done = 0; done < line.size();) {
        const ssize_t wrote = write(output, line.data() + done, line.size() - done);
        if (wrote >= 0) {
            done += wrote;
        } else if (errno != EINTR) {
            throw Failure(std::string("cannot write the output: ") + std::strerror(errno));
        }
    }
}

void start_heartbeat() { on_progress = beat; }

} // namespace msb
