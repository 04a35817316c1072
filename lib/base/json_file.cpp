#include "base/json_file.h"

namespace vein {

using nlohmann::json;

namespace {

// The library has no limit of its own, and with a callback its parser takes quadratic time.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= kDeepestNesting; ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (c == '\\') ++i;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  return depth > kDeepestNesting;
}

// People write some of these files by hand. The library's own message would quote a stranger's file.
std::string describe_syntax_error(std::string_view text) try {
  if (!nests_too_deep(text)) std::ignore = json::parse(text);
  return "";
} catch (const json::parse_error& error) {
  return fmt::format(": line {} is not valid JSON",
                     1 + std::ranges::count(text.substr(0, error.byte - 1), '\n'));
} catch (const json::exception&) {
  return "";
}

}  // namespace

json parse_json(std::string_view text) {
  return nests_too_deep(text) ? json(json::value_t::discarded) : json::parse(text, nullptr, false);
}

json read_json(const fs::path& path, const JsonFormat& format) {
  constexpr std::uintmax_t kLargestFile = std::uintmax_t{4} << 20U;
  const std::string text = read_file(path, kLargestFile);
  json file = parse_json(text);
  if (file.is_discarded() && text.starts_with('{') && nests_too_deep(text)) {
    throw Error(Error::Kind::settings, "{} is nested deeper than the limit of {}", path.string(),
                kDeepestNesting);
  }
  if (!file.is_object() || file.value("format", json()) != format.name) {
    throw Error(Error::Kind::settings, "{} is not {}, or is damaged{}", path.string(), format.description,
                describe_syntax_error(text));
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
