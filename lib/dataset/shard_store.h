#pragma once

#include <mutex>
#include <set>

#include "dataset/store.h"
#include "dataset/tar.h"

namespace vein::dataset {

inline constexpr const char* kShardsFolder = "shards";

// WebDataset shards. A sample's key alone decides its shard and its place in it, so the bytes do not depend
// on how the work was split: a run that finds part of its shard already there merges with it.
class ShardStore final : public Store {
 public:
  // `samples` is 0 if the number for each identity is not known.
  ShardStore(const Workspace& workspace, int samples, int shard_size)
      : workspace_(workspace), samples_(samples), shard_size_(shard_size) {}

  bool complete(std::int64_t identity) const override;
  void write(const Record& /*record*/) const override {}
  void commit(const Record& record) override;
  void flush() override;
  void fill(Preview& preview) const override;

 private:
  struct Open {
    fs::path path;
    fs::path temporary;
    TarWriter tar;
    std::pair<std::int64_t, std::int64_t> last{-1, -1};
    bool in_order = true;
  };

  fs::path shard_of(const Key& key) const;

  const Workspace& workspace_;
  int samples_;
  int shard_size_;
  std::optional<Open> open_;

  mutable std::mutex listing_mutex_;
  mutable fs::path listed_;  // the shard that `listing_` was read from
  mutable std::set<std::string> listing_;
};

}  // namespace vein::dataset
