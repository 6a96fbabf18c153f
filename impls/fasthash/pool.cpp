#include "fasthash/pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <chrono>
#include <system_error>

namespace msb::fasthash {
namespace {

/// Waking a thread takes as long as hashing a few hundred KiB, so it first waits this long awake.
constexpr std::chrono::microseconds spin_time{200};

void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

void pin(std::thread &thread, int32_t cpu) {
    std::vector<cpu_set_t> set(cpu / CPU_SETSIZE + 1);
    const size_t bytes = set.size() * sizeof(cpu_set_t);
    CPU_SET_S(cpu, bytes, set.data());
    if (const int error = pthread_setaffinity_np(thread.native_handle(), bytes, set.data())) {
        throw std::system_error(error, std::generic_category(),
                                "cannot pin a thread to CPU " + std::to_string(cpu));
    }
}

} // namespace

Pool::Pool(size_t threads, std::span<const int32_t> cpus)
    : workers_(threads > 1 ? threads : 0), spins_(threads <= cpus.size()) {
    try {
        for (size_t i = 0; i < workers_.size(); ++i) {
            workers_[i].thread = std::thread(&Pool::serve, this, i);
            if (cpus.empty()) continue;
            workers_[i].cpu = cpus[i % cpus.size()];
            pin(workers_[i].thread, workers_[i].cpu);
        }
    } catch (...) {
        stop();
        throw;
    }
}

void Pool::spread(size_t parts, const void *context, Task task) {
    const int here = sched_getcpu();
    size_t own = parts - 1;
    while (own > 0 && workers_[own].cpu != here) --own;
    for (size_t i = 0; i < parts; ++i) {
        if (i != own) hand(workers_[i], context, task);
    }
    task(context, own);
    for (size_t i = 0; i < parts; ++i) await(workers_[i], 0);
}

void Pool::hand(Worker &worker, const void *context, Task task) {
    worker.task = task;
    worker.context = context;
    worker.busy = 1;
    worker.busy.notify_all();
}

void Pool::serve(size_t index) {
    Worker &worker = workers_[index];
    worker.busy.wait(0);
    while (worker.task != nullptr) {
        worker.task(worker.context, index);
        worker.busy = 0;
        worker.busy.notify_all();
        await(worker, 1);
    }
}

void Pool::await(const Worker &worker, uint32_t busy) const {
    using Clock = std::chrono::steady_clock;
    if (worker.busy == busy) return;
    if (spins_) {
        const Clock::time_point end = Clock::now() + spin_time;
        while (worker.busy != busy && Clock::now() < end) relax();
    }
    worker.busy.wait(1 - busy);
}

void Pool::stop() {
    for (Worker &worker : workers_) {
        if (!worker.thread.joinable()) continue;
        hand(worker, nullptr, nullptr);
        worker.thread.join();
    }
}

} // namespace msb::fasthash
