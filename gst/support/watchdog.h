#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace vein::gst {

// Calls `alarm` on a thread of its own when it has not been fed for a while. If that returns true it is not
// called again until after the next feed.
class Watchdog {
 public:
  Watchdog(double seconds, std::function<bool()> alarm)
      : thread_([this, patience = std::chrono::duration<double>(seconds),
                 alarm = std::move(alarm)](const std::stop_token& stop) {
          std::mutex mutex;
          std::condition_variable_any never;
          int quiet_turns = 0;
          for (std::unique_lock lock(mutex);
               !never.wait_for(lock, stop, patience / kTurns, [&stop] { return stop.stop_requested(); });) {
            quiet_turns = fed_.exchange(false) ? 0 : std::min(quiet_turns + 1, kTurns + 1);
            if (quiet_turns == kTurns && !alarm()) quiet_turns = 0;
          }
        }) {}

  void feed() { fed_ = true; }

 private:
  static constexpr int kTurns = 4;

  std::atomic<bool> fed_ = false;
  std::jthread thread_;
};

}  // namespace vein::gst
