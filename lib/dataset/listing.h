// What a folder of images holds, and what the names of its folders say.
#pragma once

#include <string>
#include <vector>

#include "core/file.h"

namespace vein::dataset {

enum class Kind { frames, crops, dorsal, fakes, fingerprints, virtuals };

// As users write them in `kinds`.
inline const std::vector<std::string> kKindNames{"frames", "crops",        "dorsal",
                                                 "fakes",  "fingerprints", "virtual"};

struct Listing {
  fs::path root;                    // absolute
  std::vector<std::string> images;  // below the root, as they are spelt on the disk, sorted
  std::size_t other_files = 0;
};

// Searches a folder at any depth, following links. It leaves out hidden names, masks and annotations.
Listing list_images(const fs::path& location);

// The folders on the way to a file.
struct Folders {
  Kind kind = Kind::frames;
  std::vector<std::string> naming;  // those that do not just name a kind, a session or a split
  std::string split;                // such as "train"
};

// `path` is text, below the root.
Folders read_folders(const std::string& path);

}  // namespace vein::dataset
