#include "core/json_file.h"

namespace vein {

using nlohmann::json;

json parse_json(std::string_view text) {
  constexpr int kDeepestNesting = 16;
  return json::parse(
      text, [](int depth, json::parse_event_t, json&) { return depth < kDeepestNesting; }, false);
}

json read_json(const fs::path& path, const JsonFormat& format) {
  constexpr std::uintmax_t kLargestFile = std::uintmax_t{4} << 20U;
  json file = parse_json(read_file(path, kLargestFile));
  if (!file.is_object() || file.value("format", json()) != format.name) {
    throw Error(Error::Kind::settings, "{} is not {}, or is damaged", path.string(), format.description);
  }
  if (!file.contains("format_version"))
    throw Error(Error::Kind::settings, "{} has no format_version", path.string());
  if (const json version = file.value("format_version", json()); version != format.version) {
    throw Error(Error::Kind::settings,
                "{} has format version {}, and this gst-vein reads version {}. Use the release that wrote "
                "it, or a later one",
                path.string(), version.dump(), format.version);
  }
  return file;
}

void check_replaceable(const fs::path& path, const JsonFormat& format) {
  check_writable(path.parent_path());
  std::error_code absent;
  try {
    if (fs::exists(path, absent) && (!fs::is_regular_file(path) || !fs::is_empty(path)))
      read_json(path, format);
  } catch (const Error& error) {
    throw Error(Error::Kind::write, "{}. It is left as it is: choose another name", error.what());
  }
}

}  // namespace vein
