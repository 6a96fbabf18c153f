// Threads that last as long as a state, so that no call pays for making them.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

namespace msb::fasthash {

/// Thread i is pinned to cpus[i], wrapping round if there are too few. The caller of `run` does the
/// work of the thread whose CPU it is on, so it competes with none and keeps its own affinity.
class Pool {
  public:
    Pool(size_t threads, std::span<const int32_t> cpus);
    Pool(const Pool &) = delete;
    Pool &operator=(const Pool &) = delete;
    ~Pool() { stop(); }

    [[nodiscard]] size_t threads() const { return workers_.empty() ? 1 : workers_.size(); }

    /// Calls work(0) to work(parts - 1) at once, and waits. `parts` is from 1 to threads(), and
    /// `work` does not throw.
    template <class Work> void run(size_t parts, const Work &work) {
        if (parts == 1) return work(0);
        spread(parts, &work, [](const void *context, size_t part) {
            (*static_cast<const Work *>(context))(part);
        });
    }

  private:
    using Task = void (*)(const void *context, size_t part);

    struct alignas(128) Worker {
        /// The caller sets it to hand over a task, and the worker clears it when that is done.
        std::atomic<uint32_t> busy{0};
        Task task = nullptr; ///< Null ends the thread
        const void *context = nullptr;
        int32_t cpu = -1;
        std::thread thread;
    };

    void spread(size_t parts, const void *context, Task task);
    static void hand(Worker &worker, const void *context, Task task);
    void serve(size_t index);
    void await(const Worker &worker, uint32_t busy) const;
    void stop();

    std::vector<Worker> workers_;
    bool spins_;
};

} // namespace msb::fasthash
