// Recorded work, and its grouping into launches.
#pragma once

#include <vector>

#include "core/device.h"

namespace vein::cuda {

struct Command {
  static constexpr int kCall = -1;

  int kernel;  // or kCall
  Rect area;
  std::size_t place;  // of the rule among the track's bytes, or of the call among its calls
};

// What one thread has recorded, to be done in order. Tracks of one level do not depend on each other.
struct Track {
  int level = 0;
  std::vector<Command> commands;
  std::vector<std::byte> bytes;
  std::vector<BatchCall> calls;
  std::vector<std::shared_ptr<DeviceBlock>> written;
  std::vector<std::shared_ptr<DeviceBlock>> read;

  // `more` is put right behind the rule.
  void add(int kernel, Rect area, std::span<const std::byte> rule, std::span<const std::byte> more = {});
};

// Commands of one kernel, or calls that can be made as one, each from another track.
using Group = std::vector<std::pair<const Track*, const Command*>>;

// Few groups that keep the order within each track, and of the levels.
std::vector<Group> grouped(const std::vector<Track>& tracks);

}  // namespace vein::cuda
