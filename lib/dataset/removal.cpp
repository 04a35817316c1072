#include "dataset/removal.h"

#include "base/error.h"
#include "base/text.h"
#include "dataset/annotation.h"
#include "dataset/enrolment.h"
#include "dataset/folder_store.h"
#include "dataset/manifest.h"
#include "dataset/reader.h"
#include "dataset/shard_store.h"

namespace vein::dataset {
namespace {

// A finger's annotations are moved here first, and deleted last.
constexpr const char* kRemovingFolder = ".removing";

std::string folder_name(std::int64_t identity) { return Key{.identity = identity}.identity_name(); }

// From the first of an identity's annotations that can be read, so that a damaged one can be removed too.
std::string name_in(const fs::path& annotations) {
  for (const fs::path& file : sorted_entries(annotations)) {
    try {
      Sample sample;
      read_annotation(read_file(file, kAnnotation.most_bytes), file, sample);
      if (!sample.finger.empty()) return sample.finger;
      break;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  }
  return annotations.filename();
}

[[noreturn]] void fail_as_unknown(const std::string& set, const std::string& name,
                                  const std::vector<ListedFinger>& fingers) {
  std::vector<std::string> names;
  std::ranges::transform(fingers, std::back_inserter(names), &ListedFinger::name);
  throw Error(Error::Kind::settings, "{} has no finger called {:?}. {}", set, name,
              suggestion(name, names, "`vein gallery list` shows the names"));
}

std::size_t remove_from_ours(const CatalogueSettings& set, const std::string& name) {
  const fs::path root = set.location;
  const Workspace workspace(root, Access::owner);
  const Descriptor lock = workspace.lock();
  if (!has_manifest(root)) throw Error(Error::Kind::read, "{} was moved or deleted meanwhile", set.location);
  const bool begun = std::ranges::any_of(sorted_entries(root / kRemovingFolder),
                                         [&name](const fs::path& folder) { return name_in(folder) == name; });
  finish_removals(root);
  const std::vector<ListedFinger> fingers = list_fingers(set);
  std::size_t images = 0;
  std::set<std::int64_t> identities;
  for (const ListedFinger& finger : fingers) {
    if (finger.name != name) continue;
    images += finger.images;
    identities.insert(finger.identity);
  }
  // This also stores the count that keeps the number from being used again.
  if (read_manifest(root).value("appends", nlohmann::json()) == true) {
    if (const std::optional<std::int64_t> claimed =
            Enrolment(workspace, nlohmann::json::object()).identity_named(name))
      identities.insert(*claimed);
  }
  if (identities.empty() && !begun) fail_as_unknown(set.location, name, fingers);
  for (const std::int64_t identity : identities) {
    const fs::path annotations = root / kAnnotation.folder / folder_name(identity);
    make_folders(annotations, Access::owner);
    make_folder(root / kRemovingFolder, Access::owner);
    fs::rename(annotations, root / kRemovingFolder / folder_name(identity));
  }
  finish_removals(root);
  return images;
}

std::size_t remove_from_any(const CatalogueSettings& set, const std::string& name) {
  const Catalogue catalogue = make_catalogue(set);
  std::vector<fs::path> files;
  for (const Entry& entry : catalogue.entries) {
    if (entry.finger == name) files.emplace_back(entry.file);
  }
  if (!set.list.empty() || catalogue.labelled ||
      catalogue.skipped.size() > catalogue.skipped.count("other files")) {
    throw Error(
        Error::Kind::settings,
        "{} is neither an enrolment folder nor plain images, so a finger could be left behind in its other "
        "files. Remove it by hand, or make the set again without it",
        catalogue.name);
  }
  if (files.empty()) fail_as_unknown(catalogue.name, name, list_fingers(set));
  for (const fs::path& file : files) {
    if (fs::canonical(catalogue.root / file) == fs::canonical(catalogue.root) / file) continue;
    throw Error(Error::Kind::settings,
                "{} lies behind a link, and would be left there. Remove this finger by hand",
                (catalogue.root / file).string());
  }
  for (fs::path path : files) {
    fs::remove(catalogue.root / path);
    // A folder's name may be the finger's.
    for (std::error_code not_empty; path.has_parent_path() && !not_empty;)
      fs::remove(catalogue.root / (path = path.parent_path()), not_empty);
  }
  sync_file_system(catalogue.root);
  if (fs::exists(catalogue.root / name)) {
    throw Error(Error::Kind::write, "the images are removed, but {} holds other files. Delete those by hand",
                (catalogue.root / name).string());
  }
  return files.size();
}

}  // namespace

bool is_folder_set(const fs::path& root) {
  std::error_code ignored;
  return !root.empty() && fs::is_directory(root, ignored) && has_manifest(root) &&
         !fs::exists(root / kShardsFolder);
}

std::map<std::int64_t, std::optional<fs::file_time_type>> annotated_identities(const fs::path& root) {
  std::map<std::int64_t, std::optional<fs::file_time_type>> identities;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / kAnnotation.folder, error)) {
    const std::string name = entry.path().filename();
    const std::optional<std::int64_t> identity = leading_number(name);
    if (!identity || name != folder_name(*identity)) continue;
    const fs::file_time_type changed = entry.last_write_time(error);
    identities[*identity] = error ? std::nullopt : std::optional(changed);
  }
  return identities;
}

std::vector<Key> originals_of(const fs::path& root, std::int64_t identity) {
  std::vector<Key> keys;
  for (const fs::path& file : sorted_entries(root / kAnnotation.folder / folder_name(identity))) {
    const std::string name = file.filename();
    const Key key{.identity = identity, .index = leading_number(name.substr(name.find('_') + 1)).value_or(0)};
    if (path_of(root, kAnnotation, key) == file) keys.push_back(key);
  }
  return keys;
}

std::vector<ListedFinger> list_fingers(const CatalogueSettings& set) {
  std::vector<ListedFinger> fingers;
  if (is_folder_set(set.location)) {
    for (const auto& [identity, changed] : annotated_identities(set.location)) {
      fingers.push_back({name_in(fs::path(set.location) / kAnnotation.folder / folder_name(identity)),
                         identity, originals_of(set.location, identity).size()});
    }
    return fingers;
  }
  const Reader reader({set});
  for (const std::vector<std::size_t>& images : reader.catalogue().originals()) {
    const Entry& first = reader.catalogue().entries[images.front()];
    const std::string name =
        reader.catalogue().labelled ? reader.read(images.front()).sample.finger : first.finger;
    fingers.push_back({name.empty() ? first.key.identity_name() : name, first.key.identity, images.size()});
  }
  return fingers;
}

std::size_t remove_finger(const CatalogueSettings& set, const std::string& name) try {
  return is_folder_set(set.location) ? remove_from_ours(set, name) : remove_from_any(set, name);
} catch (const fs::filesystem_error& error) {
  fail_to_write(error.path1(), error.code().value());
}

bool removal_under_way(const fs::path& root) { return fs::exists(root / kRemovingFolder); }

void finish_removals(const fs::path& root) {
  if (!removal_under_way(root)) return;
  sync_file_system(root);
  for (const fs::path& folder : sorted_entries(root / kRemovingFolder)) {
    for (const char* part : {kRecordsFolder, kTemplatesFolder})
      fs::remove_all(root / part / folder.filename());
    for (const Part& part : kParts) fs::remove_all(root / part.folder / folder.filename());
  }
  fs::remove(root / kContactSheetFile);
  sync_file_system(root);
  fs::remove_all(root / kRemovingFolder);
  sync_file_system(root);
}

}  // namespace vein::dataset
