#pragma once

#include "capture/finger_finder.h"
#include "core/file.h"

namespace vein::capture {

struct Captures {
  std::vector<FoundFinger> fingers;  // in the order of their paths
  std::size_t images = 0;            // all that the folder holds
  std::vector<fs::path> unreadable;
  std::vector<fs::path> without_finger;
};

// Finds the finger in each image under `folder`, or in `most` of them taken evenly. Throws if there is none.
Captures read_captures(const fs::path& folder, std::size_t most);

}  // namespace vein::capture
