#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace vein::gst {

class WorkerPool {
 public:
  // All elements of a process that ask for the same number of threads get the same pool. Its threads end when
  // the last of them lets go.
  static std::shared_ptr<WorkerPool> shared(int threads);

  explicit WorkerPool(int threads);

  // Jobs start in order. They must not throw.
  void run(std::function<void()> job);

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any waiting_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> threads_;
};

}  // namespace vein::gst
