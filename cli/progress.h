#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "base/monitor.h"

namespace indicators {
class ProgressBar;
}

namespace vein::cli {

// On standard error: a bar on a terminal, and a line every ten seconds in a log.
class Progress {
 public:
  // A `total` of 0 is not known, and gives lines.
  Progress(std::int64_t total, std::string unit);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `skipped` of those done were done by an earlier run, and do not count towards the rate.
  void show(std::int64_t done, std::int64_t skipped, const std::string& note = "");
  double seconds() const;

 private:
  std::int64_t total_;
  std::string unit_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_shown_ = 0;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

// As `vein` shows them.
Remarks to_standard_error();
// With those remarks, bars, and Ctrl-C.
Monitor terminal_monitor();

}  // namespace vein::cli
