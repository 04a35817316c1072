#include "dataset/writer.h"

#include "core/error.h"
#include "dataset/folder_store.h"
#include "dataset/png.h"
#include "dataset/shard_store.h"
#include "dataset/sheet.h"

namespace vein::dataset {
namespace {

constexpr int kSheetIdentities = 6;
constexpr int kSheetSamples = 4;
constexpr int kSheetCellSide = 300;

// Returns the folder if we may write there, without having touched it otherwise.
fs::path admit(const WriterSettings& settings, const Manifest& manifest) {
  if (manifest.origin == Origin::real && settings.format == Format::webdataset) {
    throw Error(Error::Kind::settings,
                "camera frames cannot be made again, and an open shard is lost if the run is killed: use "
                "format=folder");
  }
  fs::path root = settings.location;
  std::vector<const char*> ours{kContactSheetFile, kRecordsFolder, kShardsFolder};
  for (const Part& part : kParts) ours.push_back(part.folder);
  std::error_code error;
  const auto taken =
      std::ranges::find_if(ours, [&](const char* name) { return fs::exists(root / name, error); });
  // Another writer makes its manifest first, so looking for that last cannot mistake its files for a
  // stranger's.
  if (!check_manifest(root, manifest) && taken != ours.end()) {
    throw Error(Error::Kind::write,
                "{} holds {} but no {}, so gst-vein did not write it. Choose another folder", root.string(),
                *taken, kManifestFile);
  }
  make_folders(root);
  return root;
}

// Real captures are biometric data: the folders that we make for them are their owner's alone.
void make_private(const fs::path& folder) {
  if (fs::exists(folder)) return;
  make_folders(folder);
  fs::permissions(folder, fs::perms::owner_all);
}

// A number that no recording in the set has had. The caller holds the set's lock.
std::int64_t claim_recording(const Workspace& workspace) {
  Key key;
  for (const fs::path& path : sorted_entries(workspace.root() / kRecordsFolder)) {
    key.identity = std::max(key.identity, leading_number(path.filename().string()).value_or(-1) + 1);
  }
  make_folders(workspace.root() / kRecordsFolder);
  write_durably(workspace.root() / kRecordsFolder / key.identity_name(), workspace.temporary(), "");
  return key.identity;
}

}  // namespace

Writer::Writer(WriterSettings settings, Manifest manifest)
    : settings_(std::move(settings)),
      manifest_(std::move(manifest)),
      workspace_(admit(settings_, manifest_)) {
  const Descriptor lock = workspace_.lock();
  if (!check_manifest(workspace_.root(), manifest_)) write_manifest(workspace_, manifest_);
  if (manifest_.origin == Origin::real) {
    make_private(workspace_.root() / kPicture.folder);
    recording_ = claim_recording(workspace_);
  }
  if (settings_.format == Format::folder) {
    store_ = std::make_unique<FolderStore>(workspace_, manifest_.samples);
  } else {
    store_ = std::make_unique<ShardStore>(workspace_, manifest_.samples, settings_.shard_size);
  }
}

Record Writer::write(Frame frame, std::int64_t place) const {
  Key& key = frame.sample.key;
  if (frame.sample.origin != manifest_.origin || key.seed != manifest_.seed || key.epoch != manifest_.epoch) {
    throw Error(Error::Kind::input,
                "{} holds {} samples of seed {} and epoch {}, and this is a {} one of seed {} and epoch {}. "
                "Give each "
                "source its own veinsink",
                settings_.location, name_of(manifest_.origin), manifest_.seed, manifest_.epoch,
                name_of(frame.sample.origin), key.seed, key.epoch);
  }
  if (recording_) key = {.identity = *recording_, .index = place};
  Record record = encode(frame, settings_.roi);
  store_->write(record);
  return record;
}

void Writer::write_contact_sheet() const {
  if (recording_) return;
  const Descriptor lock = workspace_.lock();
  Preview preview(kSheetIdentities, kSheetSamples);
  store_->fill(preview);
  std::size_t columns = 0;
  for (const auto& [identity, row] : preview.rows()) columns = std::max(columns, row.size());
  if (columns == 0) return;
  std::vector<Grey> pictures;
  for (auto& [identity, row] : preview.rows()) {
    row.resize(columns);
    std::ranges::move(row, std::back_inserter(pictures));
  }
  const auto [width, height] = manifest_.size;
  const int longer = std::max({width, height, kSheetCellSide});
  const Size cell{std::max(width * kSheetCellSide / longer, 1),
                  std::max(height * kSheetCellSide / longer, 1)};
  write_durably(workspace_.root() / kContactSheetFile, workspace_.temporary(),
                encode_png(tile(pictures, static_cast<int>(columns), cell).read()));
}

}  // namespace vein::dataset
