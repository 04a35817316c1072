#include "dataset/enrolment.h"

#include "base/json_file.h"
#include "base/revision.h"
#include "dataset/folder_store.h"
#include "dataset/removal.h"

namespace vein::dataset {
namespace {

constexpr JsonFormat kRecordFormat{"gst-vein-enrolment", 1, "a record of an enrolled finger"};
// It outlasts the files of any finger, so that the number of one that was deleted is not given to another.
constexpr const char* kCountFile = "identities.json";
constexpr JsonFormat kCountFormat{"gst-vein-identity-count", 1, "a count of enrolled fingers"};
constexpr std::size_t kRememberedParents = 64;

std::int64_t stored_count(const fs::path& root) {
  const fs::path path = root / kCountFile;
  if (!fs::exists(path)) return 0;
  const nlohmann::json next = read_json(path, kCountFormat)["next"];
  if (next.is_number_unsigned() && next < std::int64_t{1} << 60U) return next;
  throw Error(Error::Kind::read, "{} is damaged: it does not hold the next finger's number", path.string());
}

nlohmann::json read_record(const fs::path& root, std::int64_t identity) {
  using nlohmann::json;
  const fs::path path = record_of(root, identity);
  json record = read_json(path, kRecordFormat);
  const json samples = record.value("samples", json(0U));
  const json history = record.value("revisions", json::array());
  if (!record.value("finger", json("")).is_string() || !samples.is_number_unsigned() ||
      samples.get<std::uint64_t>() >= 1U << 30U || !history.is_array() ||
      !std::ranges::all_of(history, [](const json& entry) { return entry.is_object(); })) {
    throw Error(Error::Kind::read, "{} is damaged: its name, count or revisions cannot be read",
                path.string());
  }
  return record;
}

void note_name(const fs::path& root, std::int64_t identity, Enrolled& enrolled) {
  const std::string finger = read_record(root, identity).value("finger", "");
  if (!finger.empty()) enrolled.named[finger] = identity;
}

}  // namespace

Enrolled read_enrolled(const fs::path& root) {
  Enrolled enrolled{stored_count(root)};
  for (const char* folder : {kRecordsFolder, kPicture.folder, kAnnotation.folder}) {
    for (const fs::path& path : sorted_entries(root / folder)) {
      const std::optional<std::int64_t> identity = leading_number(path.filename().string());
      if (!identity) continue;
      enrolled.next_identity = std::max(enrolled.next_identity, *identity + 1);
      if (path == record_of(root, *identity)) note_name(root, *identity, enrolled);
    }
  }
  return enrolled;
}

Enrolment::Enrolment(const Workspace& workspace, const nlohmann::json& settings)
    : workspace_(workspace), enrolled_(read_enrolled(workspace.root())) {
  for (const auto& [key, element] : settings.items()) {
    if (element.contains(kRevisionField)) revisions_[key.substr(key.find('-') + 1)] = element[kRevisionField];
  }
  if (enrolled_.next_identity > stored_count(workspace.root())) save_count();
}

void Enrolment::save_count() const {
  nlohmann::json count = kCountFormat.header();
  count["next"] = enrolled_.next_identity;
  workspace_.put(workspace_.root() / kCountFile, count.dump() + "\n", Write::durable);
}

std::optional<std::int64_t> Enrolment::identity_named(const std::string& finger) const {
  const auto known = enrolled_.named.find(finger);
  return known != enrolled_.named.end() ? std::optional(known->second) : std::nullopt;
}

Key Enrolment::claim(const std::string& finger) {
  const Descriptor lock = workspace_.lock();
  const fs::path& root = workspace_.root();
  // A name that was being removed must not get its old number back.
  finish_removals(root);
  // Other writers may have gone on.
  std::int64_t& next = enrolled_.next_identity;
  for (const std::int64_t counted = stored_count(root); next < counted || fs::exists(record_of(root, next));
       ++next) {
    if (fs::exists(record_of(root, next))) note_name(root, next, enrolled_);
  }
  Key key;
  nlohmann::json record = kRecordFormat.header();
  const auto known = enrolled_.named.find(finger);
  if (known != enrolled_.named.end() && fs::exists(record_of(root, known->second))) {
    key.identity = known->second;
    record = read_record(root, key.identity);
    key.index = record.value("samples", 0);
    while (fs::exists(path_of(root, kPicture, key))) ++key.index;
  } else {
    key.identity = next++;
    save_count();
    if (!finger.empty()) enrolled_.named[finger] = key.identity;
  }
  if (!finger.empty()) record.update({{"finger", finger}, {"samples", key.index + 1}});
  nlohmann::json& history = record["revisions"];
  if (history.empty() || history.back()["elements"] != revisions_)
    history.push_back({{"from", key.index}, {"elements", revisions_}});
  workspace_.put(record_of(root, key.identity), record.dump() + "\n", Write::durable);
  return key;
}

Key Enrolment::file_original(const Sample& sample) {
  if (sample.provenance.is<SelectedFrame>()) return claim(sample.finger);
  if (recording_) {
    ++recording_->index;
  } else {
    recording_ = claim("");
  }
  return *recording_;
}

Key Enrolment::file(const Sample& sample) {
  const auto* const selected = sample.provenance.as<SelectedFrame>();
  const std::uint64_t placement = selected != nullptr ? selected->placement : 0;
  const auto is_parent = [&](const Filed& filed) {
    return filed.placement == placement && filed.arrived_as == sample.key.parent();
  };
  const auto parent = sample.key.variant == 0 ? recent_.end() : std::ranges::find_if(recent_, is_parent);
  Key key = parent != recent_.end() ? parent->stored_as : file_original(sample);
  if (parent == recent_.end()) recent_.push_front({placement, sample.key.parent(), key});
  if (recent_.size() > kRememberedParents) recent_.pop_back();
  key.variant = sample.key.variant;
  return key;
}

}  // namespace vein::dataset
