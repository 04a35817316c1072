// What each thread of a kernel does. The tests run the same on the host.
#pragma once

#include "core/device.h"

namespace vein::cuda {

// One sample's part of a launch. The blocks of one z work on it.
struct Job {
  Rect area;
  const void* rule;
};

// A block has this many threads, in one row, and covers a tile of pixels.
constexpr int kThreads = kTileWidth * kTileHeight;

// Such a rule has one block, whose threads wait for each other after each step.
template <class Rule>
concept InSteps = requires(const Rule& rule) { rule.steps(); };

template <class Rule>
VEIN_HOST_DEVICE void pixel_thread(const Job& job, int block_x, int block_y, int thread) {
  const int x = job.area.left + block_x * kTileWidth + thread % kTileWidth;
  const int y = job.area.top + block_y * kTileHeight + thread / kTileWidth;
  if (x < job.area.right && y < job.area.bottom) (*static_cast<const Rule*>(job.rule))(x, y);
}

template <class Rule>
VEIN_HOST_DEVICE void step_thread(const Rule& rule, int step, int thread) {
  const int items = rule.items(step);
  for (int item = thread; item < items; item += kThreads) rule(step, item);
}

}  // namespace vein::cuda
