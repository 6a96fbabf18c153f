#include "digest/digest.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>

namespace msb {

namespace {

/// Threads take turns to read a block, and each hashes its own into a set of its own.
class Crew {
  public:
    Crew(Set &total, const Reading &reading)
        : total_(total), reading_(reading),
          reader_(reading.sources, framing_for(reading.format, reading.separator)) {}

    size_t run() {
        std::deque<Worker> workers;
        for (size_t i = 0; i < reading_.threads; ++i) workers.emplace_back(reading_);
        {
            std::vector<std::jthread> threads;
            for (size_t i = 1; i < workers.size(); ++i) {
                threads.emplace_back([this, &worker = workers[i]] { work(worker, nullptr); });
            }
            work(workers.front(), &total_);
        }
        if (error_) std::rethrow_exception(error_);

        size_t empty = 0;
        for (Worker &worker : workers) {
            empty += worker.records.empty();
            if (worker.share) total_.absorb(*worker.share);
        }
        return empty;
    }

  private:
    struct Worker {
        explicit Worker(const Reading &reading) : records(reading.format, reading.separator) {}
        Records records;
        std::optional<Set> share; ///< Made with its first block, which a short input never brings
    };

    void work(Worker &worker, Set *set) noexcept {
        Block block;
        size_t turn = 0;
        try {
            while (next(block, turn)) {
                if (set == nullptr) set = &worker.share.emplace(total_.empty_twin());
                worker.records.start(block);
                for (;;) {
                    const std::span<const msb_bytes> items = worker.records.take(reading_.batch);
                    if (items.empty()) break;
                    set->update(block.source->sign, items, worker.records.multiplicities());
                }
            }
        } catch (...) {
            const std::lock_guard lock(mutex_);
            fail(turn);
        }
    }

    bool next(Block &block, size_t &turn) {
        const std::lock_guard lock(mutex_);
        if (error_) return false;
        turn = turns_++;
        try {
            return reader_.next(block);
        } catch (...) {
            fail(turn);
            return false;
        }
    }

    /// Keeps the error that one thread alone would have met.
    void fail(size_t turn) {
        if (error_ && error_turn_ < turn) return;
        error_ = std::current_exception();
        error_turn_ = turn;
    }

    Set &total_;
    const Reading &reading_;
    std::mutex mutex_;
    BlockReader reader_;
    size_t turns_ = 0;
    std::exception_ptr error_;
    size_t error_turn_ = 0;
};

size_t build(Set &set, const Reading &reading) {
    BlockReader reader(reading.sources, framing_for(reading.format, reading.separator));
    Records records(reading.format, reading.separator);
    Elements members;
    for (Block block; reader.next(block);) {
        records.start(block);
        for (const msb_bytes &item : records.take(SIZE_MAX)) members.push(item);
    }
    set.apply("build", {.items = members.items()});
    return records.empty();
}

} // namespace

size_t read_into(Set &set, const Reading &reading) {
    return set.is_multiset() ? Crew(set, reading).run() : build(set, reading);
}

} // namespace msb
