#pragma once

#include <atomic>

#include "core/file.h"

namespace vein::dataset {

// One writer's hold on a data set's folder, which other processes may be writing to as well.
// Files are made in a staging folder of its own and then renamed into place.
class Workspace {
 public:
  // Also clears away the staging folders of writers that were killed.
  explicit Workspace(fs::path root);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const fs::path& root() const { return root_; }
  // A new name in the staging folder.
  fs::path temporary() const;
  // Keeps other writers out of what they share until the descriptor is closed.
  Descriptor lock() const;

 private:
  fs::path root_;
  fs::path staging_;
  Descriptor alive_{-1};
  mutable std::atomic<std::uint64_t> names_ = 0;
};

}  // namespace vein::dataset
