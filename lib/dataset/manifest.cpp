#include "dataset/manifest.h"

#include "core/error.h"
#include "core/property.h"

namespace vein::dataset {
namespace {

using nlohmann::json;

constexpr const char* kFormat = "gst-vein-dataset";
constexpr int kVersion = 1;
constexpr std::uintmax_t kLargestManifest = std::uintmax_t{1} << 20U;
constexpr int kDeepestNesting = 16;

}  // namespace

json Manifest::to_json() const {
  return {{"format", kFormat},
          {"format_version", kVersion},
          {"generator", "gst-vein " VEIN_VERSION},
          {"origin", name_of(origin)},
          {"seed", seed},
          {"epoch", epoch},
          {"pipeline", pipeline},
          {"width", size.width},
          {"height", size.height},
          {"samples", samples},
          {"settings", settings}};
}

bool check_manifest(const fs::path& root, const Manifest& manifest) {
  const fs::path path = root / kManifestFile;
  std::error_code error;
  if (!fs::exists(path, error)) return false;
  const auto shallow = [](int depth, json::parse_event_t, json&) { return depth < kDeepestNesting; };
  const json stored = json::parse(read_file(path, kLargestManifest), shallow, false);
  if (!stored.is_object() || stored.value("format", json()) != kFormat) {
    throw Error(Error::Kind::settings,
                "{} is not a manifest that gst-vein wrote, or is damaged. Choose another folder",
                path.string());
  }
  if (const std::string differences = describe_differences(stored, manifest.to_json());
      !differences.empty()) {
    throw Error(Error::Kind::settings,
                "{} was made with other settings: {}. Use the same ones, or another folder", root.string(),
                differences);
  }
  return true;
}

void write_manifest(const Workspace& workspace, const Manifest& manifest) {
  write_durably(workspace.root() / kManifestFile, workspace.temporary(), manifest.to_json().dump(2) + "\n");
}

}  // namespace vein::dataset
