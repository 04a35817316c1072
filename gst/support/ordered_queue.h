#pragma once

#include <atomic>
#include <future>

#include "support/worker_pool.h"

namespace vein::gst {

// An element's jobs. They run on the worker pool, a bounded number at a time, and their results come out in
// the order in which they went in. With one thread there is no pool: a job runs when its result is asked for.
// One thread may put while another consumes.
template <class Result>
class OrderedQueue {
 public:
  explicit OrderedQueue(int threads)
      : pool_(threads > 1 ? WorkerPool::shared(threads) : nullptr), window_(threads > 1 ? 2 * threads : 1) {}
  OrderedQueue(const OrderedQueue&) = delete;
  OrderedQueue& operator=(const OrderedQueue&) = delete;
  ~OrderedQueue() { clear(); }

  bool empty() const { return size() == 0; }
  bool full() const { return size() >= window_; }
  bool closed() const { return closed_; }

  // Whether the next result is there. Only the consumer may ask.
  bool ready() const {
    const std::scoped_lock lock(mutex_);
    return !results_.empty() &&
           results_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  // Waits for room. Returns false if the queue is closed.
  bool put(std::function<Result()> job) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || results_.size() < window_; });
    if (closed_) return false;
    if (pool_) {
      // The job, and the buffer that it holds, are let go before its result is seen.
      auto task = std::make_shared<std::packaged_task<Result()>>([this, job = std::move(job)]() mutable {
        return clearing_ ? (job = nullptr, Result()) : std::exchange(job, nullptr)();
      });
      results_.push_back(task->get_future());
      pool_->run([task] { (*task)(); });
    } else {
      results_.push_back(std::async(std::launch::deferred, std::move(job)));
    }
    changed_.notify_all();
    return true;
  }

  // Waits for a job and gives `use` the future of its result. The job counts as queued until `use` ends.
  // Returns false if the queue is closed.
  template <class Use>
  bool consume(Use&& use) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !results_.empty(); });
    if (closed_) return false;
    std::future<Result> result = std::move(results_.front());
    lock.unlock();
    const std::unique_ptr<OrderedQueue, void (*)(OrderedQueue*)> pop_after(
        this, [](OrderedQueue* queue) { queue->pop(); });
    result.wait();
    use(result);
    return true;
  }

  // The next result, or what its job threw. The queue must be open and not empty.
  Result take() {
    Result taken;
    consume([&taken](std::future<Result>& result) { taken = result.get(); });
    return taken;
  }

  void wait_until_empty() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || results_.empty(); });
  }

  // Wakes all who wait, and turns them away until `clear`.
  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  // Drops all jobs, waiting for those that have begun, and opens the queue. Nobody may be consuming.
  void clear() {
    const std::scoped_lock lock(mutex_);
    clearing_ = true;
    if (pool_) {
      for (const std::future<Result>& result : results_) result.wait();
    }
    results_.clear();
    clearing_ = closed_ = false;
    changed_.notify_all();
  }

 private:
  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return results_.size();
  }

  void pop() {
    const std::scoped_lock lock(mutex_);
    results_.pop_front();
    changed_.notify_all();
  }

  std::shared_ptr<WorkerPool> pool_;
  std::size_t window_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::future<Result>> results_;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> clearing_ = false;
};

}  // namespace vein::gst
