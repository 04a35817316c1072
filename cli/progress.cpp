#include "progress.h"

#include <fmt/chrono.h>
#include <unistd.h>

#include <indicators/progress_bar.hpp>

#include "command.h"
#include "interrupt.h"

namespace vein::cli {

namespace option = indicators::option;

Progress::Progress(std::int64_t total, std::string unit) : total_(total), unit_(std::move(unit)) {
  if (total == 0 || ::isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(option::BarWidth{16}, option::Stream{std::cerr});
}

Progress::~Progress() {
  if (bar_ && last_shown_ > 0 && !bar_->is_completed()) std::cerr << '\n';
}

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::show(std::int64_t done, std::int64_t skipped, const std::string& note) {
  const double now = seconds();
  if (bar_ ? bar_->is_completed() || (now - last_shown_ < 0.1 && done < total_) : now - last_shown_ < 10)
    return;
  last_shown_ = now;
  const double rate = static_cast<double>(done - skipped) / now;
  if (total_ == 0) {
    fmt::print(stderr, "{} {}, {:.1f}/s\n", done, unit_, rate);
    return;
  }
  const auto left = static_cast<std::int64_t>(rate > 0 ? static_cast<double>(total_ - done) / rate : 0);
  const std::string text = fmt::format("{}/{} {}, {:.1f}/s, {}:{:02}:{:02} left", done, total_, unit_, rate,
                                       left / 3600, left / 60 % 60, left % 60);
  if (!bar_) {
    fmt::print(stderr, "{} {}\n", text, note);
    return;
  }
  bar_->set_option(option::PostfixText{text});
  bar_->set_progress(
      static_cast<std::size_t>(100.0 * static_cast<double>(done) / static_cast<double>(total_)));
}

Remarks to_standard_error() {
  return {[](const std::string& text) { fmt::print(stderr, "{}\n", in_typed_words(text)); },
          [](const std::string& text) { fmt::print(stderr, "vein: warning: {}\n", in_typed_words(text)); }};
}

Monitor terminal_monitor() {
  const auto begin = [](std::int64_t total, const char* unit) {
    return [bar = std::make_shared<Progress>(total, unit)](std::int64_t done, std::int64_t skipped) {
      bar->show(done, skipped);
    };
  };
  return {to_standard_error(), begin, interrupted};
}

}  // namespace vein::cli
