#include "interrupt.h"

#include <fmt/format.h>

#include <CLI/Error.hpp>
#include <atomic>
#include <csignal>

namespace vein::cli {
namespace {

std::atomic<int> caught = 0;

void on_signal(int number) {
  caught = number;
  std::signal(number, SIG_DFL);
}

}  // namespace

void catch_interrupts() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

bool interrupted() { return caught != 0; }

void stop_interrupted() {
  fmt::print(stderr, "vein: stopped. Run the same command again to go on\n");
  throw CLI::RuntimeError(128 + caught);
}

}  // namespace vein::cli
