#include "core/json_file.h"

namespace vein {

using nlohmann::json;

json read_json(const fs::path& path, const JsonFormat& format) {
  constexpr std::uintmax_t kLargestFile = std::uintmax_t{4} << 20U;
  constexpr int kDeepestNesting = 16;
  const auto shallow = [](int depth, json::parse_event_t, json&) { return depth < kDeepestNesting; };
  json file = json::parse(read_file(path, kLargestFile), shallow, false);
  if (!file.is_object() || file.value("format", json()) != format.name) {
    throw Error(Error::Kind::settings, "{} is not {}, or is damaged", path.string(), format.description);
  }
  if (const json version = file.value("format_version", json()); version != format.version) {
    throw Error(Error::Kind::settings,
                "{} has format version {}, and this gst-vein reads version {}. Use the release that wrote "
                "it, or a later one",
                path.string(), version.dump(), format.version);
  }
  return file;
}

}  // namespace vein
