#include "digest/state_file.hpp"

#include "core/errors.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace msb {

namespace {

namespace fs = std::filesystem;

struct Close {
    void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

std::string cannot(const char *verb, const std::string &path) {
    return std::string("cannot ") + verb + " " + path + ": " + std::strerror(errno);
}

/// Stops early in a file that is no state, which may be of any size.
Bytes read_while_state(const std::string &path) {
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) throw UsageError(cannot("read", path));
    Bytes bytes;
    for (size_t wanted = 1 << 16;; wanted *= 2) {
        const size_t held = bytes.size();
        bytes.resize(wanted);
        bytes.resize(held + std::fread(bytes.data() + held, 1, wanted - held, file.get()));
        if (std::ferror(file.get()) != 0) throw UsageError(cannot("read", path));
        if (bytes.size() < wanted || !as_text(bytes).starts_with(Saved::signature)) return bytes;
    }
}

/// A symbolic link stays, and the file behind it is replaced.
fs::path real_path(const std::string &path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) throw UsageError("cannot write " + path + ": " + error.message());
    return real;
}

mode_t mode_for(const fs::path &target) {
    if (struct stat old{}; stat(target.c_str(), &old) == 0) return old.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

} // namespace

Saved read_state(const std::string &path) {
    const Bytes bytes = read_while_state(path);
    try {
        return Saved::parse(bytes);
    } catch (const UsageError &error) {
        throw UsageError(path + ": " + error.what());
    }
}

void require_state_target(const std::string &path) {
    if (path.empty() || path == "-") throw UsageError("a state is saved to a named file");
    if (struct stat old{}; stat(path.c_str(), &old) == 0) {
        if (!S_ISREG(old.st_mode) ||
            (old.st_size > 0 && !as_text(read_while_state(path)).starts_with(Saved::signature))) {
            throw UsageError(path + " is not a saved state, so it will not be overwritten");
        }
        if (access(path.c_str(), W_OK) != 0) throw UsageError(cannot("write", path));
    }
    if (access((real_path(path).parent_path() / "").c_str(), W_OK | X_OK) != 0) {
        throw UsageError(cannot("write", path));
    }
}

void write_state(const std::string &path, const Saved &saved, const Saved *before) {
    const Bytes bytes = saved.bytes();
    const fs::path target = real_path(path);
    const File folder(std::fopen(target.parent_path().c_str(), "re"));
    if (before != nullptr) {
        if (folder) flock(fileno(folder.get()), LOCK_EX);
        if (read_while_state(path) != before->bytes()) {
            throw Failure(path +
                          " was changed by another process, so nothing was saved: run again");
        }
    }
    std::string draft = target.parent_path() / ".msetbench-XXXXXX";
    const int descriptor = mkstemp(draft.data());
    if (descriptor < 0) throw Failure(cannot("write", path));
    const File file(fdopen(descriptor, "wb"));
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fflush(file.get()) != 0 || fsync(descriptor) != 0) {
        const std::string problem = cannot("write", path);
        unlink(draft.c_str());
        throw Failure(problem);
    }
    fchmod(descriptor, mode_for(target)); // Some file systems have no modes.
    if (std::rename(draft.c_str(), target.c_str()) != 0) {
        throw Failure(cannot("write", path) + "; the state is in " + draft);
    }
    // The new name lasts through a power cut only once its folder is on the disk too.
    if (folder) fsync(fileno(folder.get()));
}

} // namespace msb
