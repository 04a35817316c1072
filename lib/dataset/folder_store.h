#pragma once

#include <chrono>
#include <future>
#include <set>

#include "dataset/store.h"

namespace vein::dataset {

inline constexpr const char* kRecordsFolder = "records";

// FingerVeinSyn-5M's folders. A file under records/ says that an identity is complete, and is written only
// after its samples are on the disk. Runs over different identities therefore share no file.
class FolderStore final : public Store {
 public:
  // `samples` is 0 if the number for each identity is not known.
  FolderStore(const Workspace& workspace, int samples) : workspace_(workspace), samples_(samples) {}

  bool complete(std::int64_t identity) const override;
  void write(const Record& record) const override;
  void commit(const Record& record) override;
  void flush() override;
  void fill(Preview& preview) const override;

 private:
  fs::path path_of(const Part& part, const Key& key) const;
  fs::path record_of(std::int64_t identity) const;
  void start_batch();

  const Workspace& workspace_;
  int samples_;
  std::map<std::int64_t, std::set<std::int64_t>> under_way_;
  std::map<std::int64_t, std::string> unrecorded_;  // with the text of each one's record
  std::chrono::steady_clock::time_point last_batch_ = std::chrono::steady_clock::now();
  std::future<void> batch_;  // syncs in the background, so that the pipeline need not wait for the disk
};

}  // namespace vein::dataset
