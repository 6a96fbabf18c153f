#include "core/host.hpp"

#include "core/affinity.hpp"
#include "core/errors.hpp"

#include <sys/random.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace msb {

namespace {

thread_local std::string explanation;

void explain(void *, const char *message) noexcept {
    explanation = message == nullptr ? "" : message;
}

void *allocate(void *arena, size_t size) noexcept {
    try {
        return static_cast<Arena *>(arena)->allocate(size);
    } catch (const std::exception &error) {
        explanation = error.what();
        return nullptr;
    }
}

void release(void *arena, void *memory, size_t size) noexcept {
    static_cast<Arena *>(arena)->release(memory, size);
}

void random(void *, uint8_t *out, size_t size) noexcept {
    while (size > 0) {
        const ssize_t got = getrandom(out, size, 0);
        if (got >= 0) {
            out += got;
            size -= got;
        } else if (errno != EINTR) {
            // There is no way to refuse, and predictable bytes would silently weaken a scheme.
            std::perror("getrandom");
            std::abort();
        }
    }
}

} // namespace

Host::Host(Pages pages, std::vector<int32_t> cpus)
    : arena_(pages), cpus_(cpus.empty() ? allowed_cpus() : std::move(cpus)),
      interface_{sizeof(msb_host), &arena_, allocate,     release,
                 random,           explain, cpus_.data(), cpus_.size()} {}

Host &Host::start(Pages pages, std::vector<int32_t> cpus) {
    static auto *const hosts = new std::vector<Host *>(); // Still reachable, so not a leak
    hosts->push_back(new Host(pages, std::move(cpus)));
    return *hosts->back();
}

void Host::expect_ok(msb_status status, const std::string &what) {
    const std::string words = std::exchange(explanation, {});
    if (status == MSB_OK) return;
    if (status == MSB_BAD_INPUT) throw Refusal(words.empty() ? what + " refused its input" : words);
    if (!words.empty()) throw Failure(what + " failed: " + words);
    throw Failure(what + (status == MSB_NO_MEMORY ? " ran out of memory"
                                                  : " returned status " + std::to_string(status)));
}

} // namespace msb
