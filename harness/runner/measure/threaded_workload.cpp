// Runs a workload on several pinned threads at once, each with its own state and inputs. The cost
// is the wall time over the work of all threads.
#include "core/affinity.hpp"
#include "core/errors.hpp"
#include "measure/workload.hpp"

#include <atomic>
#include <functional>
#include <thread>
#include <utility>

namespace msb {

namespace {

/// A pinned thread that spins between tasks, because waking it would take longer than a sample.
class alignas(128) Worker {
  public:
    using Task = std::function<void()>;

    Worker() : thread_([this](const std::stop_token &stop) { serve(stop); }) {}

    /// `task` must last until `finish` returns.
    void start(const Task &task) { task_.store(&task, std::memory_order_release); }

    /// What the task threw, if anything.
    std::exception_ptr finish() {
        while (task_.load(std::memory_order_acquire) != nullptr) {
        }
        return std::exchange(error_, nullptr);
    }

  private:
    void serve(const std::stop_token &stop) {
        while (!stop.stop_requested()) {
            const Task *task = task_.load(std::memory_order_acquire);
            if (task == nullptr) continue;
            try {
                (*task)();
            } catch (...) {
                error_ = std::current_exception();
            }
            task_.store(nullptr, std::memory_order_release);
        }
    }

    std::atomic<const Task *> task_ = nullptr;
    std::exception_ptr error_;
    std::jthread thread_;
};

class ThreadedWorkload final : public Workload {
  public:
    ThreadedWorkload(const Factory &factory, const Case &spec)
        : cpus_(factory.host->cpus()), parts_(spec.threads), workers_(spec.threads - 1) {
        if (cpus_.size() < spec.threads) throw Refusal("there are fewer CPUs than threads");
        for (size_t i = 0; i < spec.threads; ++i) tasks_.emplace_back([this, i] { job_(i); });
        on_all([&](size_t i) {
            pin_thread({cpus_[i]});
            Case own = spec;
            own.threads = 1;
            own.seed += uint64_t{i} << 32;
            if (!own.stash.empty()) own.stash += "-" + std::to_string(i);
            parts_[i] = make_workload(factory, own);
        });
    }

    Evidence prove() override {
        Evidence first;
        on_all([&](size_t i) {
            Evidence evidence = parts_[i]->prove();
            if (i == 0) first = std::move(evidence);
        });
        return first;
    }

    [[nodiscard]] Pace pace() const override {
        Pace pace = parts_.front()->pace();
        pace.units_per_step *= parts_.size();
        // Starting and joining costs a few cache-line transfers, well under a microsecond.
        pace.least_seconds = 200e-6;
        return pace;
    }

    void prepare(size_t steps) override {
        on_all([this, steps](size_t i) { parts_[i]->prepare(steps); });
    }
    void run(size_t steps) override {
        on_all([this, steps](size_t i) { parts_[i]->run(steps); });
    }

  private:
    void on_all(std::function<void(size_t)> job) {
        job_ = std::move(job);
        for (size_t i = 0; i < workers_.size(); ++i) workers_[i].start(tasks_[i + 1]);
        std::exception_ptr error;
        try {
            job_(0);
        } catch (...) {
            error = std::current_exception();
        }
        for (Worker &worker : workers_) {
            if (const std::exception_ptr theirs = worker.finish(); !error) error = theirs;
        }
        if (error) std::rethrow_exception(error);
    }

    std::vector<int32_t> cpus_;
    std::vector<std::unique_ptr<Workload>> parts_;
    std::function<void(size_t)> job_;
    std::vector<Worker::Task> tasks_;
    std::vector<Worker> workers_;
};

} // namespace

std::unique_ptr<Workload> make_threaded_workload(const Factory &factory, const Case &spec) {
    return std::make_unique<ThreadedWorkload>(factory, spec);
}

} // namespace msb
