#include "dataset/enrolment.h"

#include "core/json_file.h"
#include "dataset/folder_store.h"

namespace vein::dataset {
namespace {

constexpr JsonFormat kRecordFormat{"gst-vein-enrolment", 1, "a record of an enrolled finger"};
constexpr std::size_t kRememberedParents = 64;

}  // namespace

Enrolment::Enrolment(const Workspace& workspace) : workspace_(workspace) {
  for (const char* folder : {kRecordsFolder, kPicture.folder}) {
    for (const fs::path& path : sorted_entries(workspace.root() / folder)) {
      const std::optional<std::int64_t> identity = leading_number(path.filename().string());
      if (!identity) continue;
      next_identity_ = std::max(next_identity_, *identity + 1);
      if (path == record_of(workspace.root(), *identity)) read_record(*identity);
    }
  }
}

void Enrolment::read_record(std::int64_t identity) {
  const std::string finger =
      read_json(record_of(workspace_.root(), identity), kRecordFormat).value("finger", "");
  if (!finger.empty()) named_.try_emplace(finger, identity);
}

Key Enrolment::claim(const std::string& finger) {
  const Descriptor lock = workspace_.lock();
  const fs::path& root = workspace_.root();
  for (; fs::exists(record_of(root, next_identity_)); ++next_identity_) read_record(next_identity_);

  Key key;
  if (named_.contains(finger) && fs::exists(record_of(root, named_.at(finger)))) {
    key.identity = named_.at(finger);
    key.index = read_json(record_of(root, key.identity), kRecordFormat).value("samples", 0);
    while (fs::exists(path_of(root, kPicture, key))) ++key.index;
  } else {
    key.identity = next_identity_++;
    if (!finger.empty()) named_[finger] = key.identity;
  }
  nlohmann::json record = kRecordFormat.header();
  if (!finger.empty()) record.update({{"finger", finger}, {"samples", key.index + 1}});
  workspace_.put(record_of(root, key.identity), record.dump() + "\n", Write::durable);
  return key;
}

Key Enrolment::file_original(const Sample& sample) {
  if (sample.placement != 0) return claim(sample.finger);
  if (recording_) {
    ++recording_->index;
  } else {
    recording_ = claim("");
  }
  return *recording_;
}

Key Enrolment::file(const Sample& sample) {
  const auto is_parent = [&sample](const Filed& filed) {
    return filed.placement == sample.placement && filed.arrived_as == sample.key.parent();
  };
  const auto parent = sample.key.variant == 0 ? recent_.end() : std::ranges::find_if(recent_, is_parent);
  Key key = parent != recent_.end() ? parent->stored_as : file_original(sample);
  if (parent == recent_.end()) recent_.push_front({sample.placement, sample.key.parent(), key});
  if (recent_.size() > kRememberedParents) recent_.pop_back();
  key.variant = sample.key.variant;
  return key;
}

}  // namespace vein::dataset
