// What the names of folders say about the images in them.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace vein::dataset {

enum class Kind { frames, crops, dorsal, fakes, fingerprints, virtuals };

// As users write them in `kinds`.
inline constexpr std::array kKindNames{"frames", "crops", "dorsal", "fakes", "fingerprints", "virtual"};

// The folders on the way to a file.
struct Folders {
  Kind kind = Kind::frames;
  std::vector<std::string> naming;  // those that do not just name a kind, a session or a split
  std::string split;                // such as "train"
};

// `path` is text, below the root.
Folders read_folders(const std::string& path);

}  // namespace vein::dataset
