#include "dataset/manifest.h"

#include "core/json_file.h"
#include "core/property.h"

namespace vein::dataset {
namespace {

using nlohmann::json;

constexpr JsonFormat kManifestFormat{"gst-vein-dataset", 1, "a manifest that gst-vein wrote"};

// Null if there is none.
json read_manifest(const fs::path& root) {
  std::error_code error;
  return fs::exists(root / kManifestFile, error) ? read_json(root / kManifestFile, kManifestFormat) : json();
}

// The same, for a folder that is to be written to.
json stored_manifest(const fs::path& root) try { return read_manifest(root); } catch (const Error& error) {
  throw Error(error.kind(), "{}. Choose another folder", error.what());
}

void check_equal(const fs::path& root, const json& stored, const json& wanted) {
  const std::string differences = describe_differences(stored, wanted);
  if (differences.empty()) return;
  throw Error(Error::Kind::settings,
              "{} was made with other settings: {}. Use the same ones, or another folder", root.string(),
              differences);
}

}  // namespace

json Manifest::to_json() const {
  json manifest = kManifestFormat.header();
  manifest.update({{"generator", "gst-vein " VEIN_VERSION},
                   {"origin", mixed ? "mixed" : name_of(origin)},
                   {"seed", seed},
                   {"epoch", epoch},
                   {"pipeline", pipeline},
                   {"width", size.width},
                   {"height", size.height},
                   {"samples", census.samples},
                   {"virtual_samples", census.variants},
                   {"appends", appends},
                   {"settings", settings}});
  return manifest;
}

bool has_manifest(const fs::path& root) { return !read_manifest(root).is_null(); }

json source_settings(const fs::path& root) {
  const json::json_pointer place("/settings/01-veintopologysrc");
  const json manifest = root.empty() ? json() : read_manifest(root);
  return manifest.contains(place) && manifest[place].is_object() ? manifest[place] : json();
}

bool check_manifest(const fs::path& root, const Manifest& manifest) {
  json stored = stored_manifest(root);
  if (stored.is_null()) return false;
  // A camera may change its size from one enrolment to the next.
  if (manifest.appends) stored.update({{"width", manifest.size.width}, {"height", manifest.size.height}});
  check_equal(root, stored, manifest.to_json());
  return true;
}

void check_enrolment(const fs::path& root, const json& settings) {
  json stored = stored_manifest(root);
  if (stored["appends"] == true) check_equal(root, stored["settings"], settings);
}

void write_manifest(const Workspace& workspace, const Manifest& manifest) {
  workspace.put(workspace.root() / kManifestFile, manifest.to_json().dump(2) + "\n", Write::durable);
}

}  // namespace vein::dataset
