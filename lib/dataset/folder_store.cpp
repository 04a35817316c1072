#include "dataset/folder_store.h"

#include <fstream>

#include "dataset/png.h"

namespace vein::dataset {
namespace {

constexpr std::chrono::seconds kBatchTime{1};

}  // namespace

fs::path FolderStore::path_of(const Part& part, const Key& key) const {
  return workspace_.root() / part.folder / key.identity_name() / (key.name() + "." + part.extension);
}

fs::path FolderStore::record_of(std::int64_t identity) const {
  return workspace_.root() / kRecordsFolder / Key{.identity = identity}.identity_name();
}

bool FolderStore::complete(std::int64_t identity) const {
  // A record names the folders that hold the samples. Files that have been deleted since are made again.
  std::ifstream record(record_of(identity));
  int folders = 0;
  for (std::string folder; record >> folder; ++folders) {
    const auto* const part = std::ranges::find(kParts, folder, &Part::folder);
    if (part == kParts.end()) return false;
    for (int index = 0; index < samples_; ++index) {
      if (!fs::exists(path_of(*part, {.identity = identity, .index = index}))) return false;
    }
  }
  return folders > 0 && samples_ > 0;
}

void FolderStore::write(const Record& record) const {
  for (const Record::File& file : record.files) {
    const fs::path path = path_of(file.part, record.key);
    make_folders(path.parent_path());
    write_whole(path, workspace_.temporary(), file.bytes);
  }
}

void FolderStore::commit(const Record& record) {
  const std::int64_t identity = record.key.identity;
  if (samples_ > 0) under_way_[identity].insert(record.key.index);
  if (samples_ > 0 && std::ssize(under_way_[identity]) == samples_) {
    under_way_.erase(identity);
    std::string& text = unrecorded_[identity] = "";
    for (const Record::File& file : record.files) text.append(file.part.folder).append("\n");
  }
  const bool idle = !batch_.valid() || batch_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  if (idle && std::chrono::steady_clock::now() - last_batch_ >= kBatchTime) start_batch();
}

void FolderStore::start_batch() {
  if (batch_.valid()) batch_.get();
  last_batch_ = std::chrono::steady_clock::now();
  batch_ = std::async(std::launch::async, [this, identities = std::exchange(unrecorded_, {})] {
    sync_file_system(workspace_.root());
    for (const auto& [identity, text] : identities) {
      make_folders(record_of(identity).parent_path());
      write_whole(record_of(identity), workspace_.temporary(), text);
    }
  });
}

void FolderStore::flush() {
  start_batch();
  batch_.get();
  sync_file_system(workspace_.root());
}

void FolderStore::fill(Preview& preview) const {
  for (const fs::path& folder : sorted_entries(workspace_.root() / kPicture.folder)) {
    const std::optional<std::int64_t> identity = leading_number(folder.filename().string());
    if (!identity) continue;
    if (!preview.wants(*identity)) return;
    for (const fs::path& path : sorted_entries(folder)) {
      const bool ours = path.extension() == ".png" && leading_number(path.filename().string()) == identity;
      if (ours && preview.wants(*identity))
        preview.add(*identity, decode_png(read_file(path, kLargestPng), path));
    }
  }
}

}  // namespace vein::dataset
