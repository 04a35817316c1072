#pragma once

#include "dataset/manifest.h"
#include "dataset/store.h"

namespace vein::dataset {

inline constexpr const char* kContactSheetFile = "contact_sheet.png";

enum class Format { folder, webdataset };

struct WriterSettings {
  std::string location;
  Format format = Format::folder;
  int shard_size = 1000;
  RoiSettings roi;

  Properties properties() {
    const Properties own{
        {"location", &location, {}, "The data set's folder", Role::run},
        {"format",
         Choice(&format, {"folder", "webdataset"}),
         {},
         "FingerVeinSyn-5M's folders, or WebDataset shards"},
        {"shard-size", &shard_size, {1, 1e6}, "Samples in each WebDataset shard"},
    };
    return own + roi.properties();
  }
};

// Adds samples to a data set, which may be new, unfinished, or in use by other writers with the same
// manifest.
class Writer {
 public:
  Writer(WriterSettings settings, Manifest manifest);

  // These two may be called from any thread. `place` counts the stream's frames, and names those of a camera.
  bool complete(std::int64_t identity) const { return store_->complete(identity); }
  Record write(Frame frame, std::int64_t place) const;

  // Takes what `write` returned, in stream order.
  void commit(const Record& record) { store_->commit(record); }
  void flush() { store_->flush(); }
  // Shows the first identities in the folder, whichever runs made them.
  void write_contact_sheet() const;

 private:
  WriterSettings settings_;
  Manifest manifest_;
  Workspace workspace_;
  std::optional<std::int64_t> recording_;  // the identity that camera frames are filed under
  std::unique_ptr<Store> store_;
};

}  // namespace vein::dataset
