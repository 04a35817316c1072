#include "render/model.h"

#include <algorithm>

#include "core/error.h"
#include "core/shipped.h"

namespace vein::render {
namespace {

constexpr std::string_view kFormat = "gst-vein-renderer";
constexpr int kVersion = 1;
constexpr std::uintmax_t kLargestFile = std::uintmax_t{256} << 20U;

std::string entry(const TensorFile& file, const std::string& key) {
  return file.metadata.contains(key) ? file.metadata.at(key) : "";
}

}  // namespace

const std::vector<const char*>& architecture_names() {
  static const std::vector<const char*> names{"compact", "nine-block"};
  return names;
}

std::string read_model_file(const std::string& name) {
  try {
    return read_file(name == kShipped ? shipped_file("renderer.safetensors") : fs::path(name), kLargestFile);
  } catch (const Error& error) {
    throw Error(error.kind(), "{}. The model must be a file from `vein train renderer`, or \"{}\"",
                error.what(), kShipped);
  }
}

void check_format(const TensorFile& file, std::string_view format, int version, const std::string& name) {
  if (const std::string found = entry(file, "format"); found != format) {
    throw Error(Error::Kind::read, "{} is not a {} file{}. Give one that `vein train renderer` made", name,
                format, found.empty() ? "" : fmt::format(": its format is {:?}", found));
  }
  if (entry(file, "format_version") != std::to_string(version)) {
    throw Error(Error::Kind::read,
                "{} has format version {:?}, and this gst-vein reads version {}. Upgrade gst-vein", name,
                entry(file, "format_version"), version);
  }
}

Model decode_model(std::string_view bytes, const std::string& name) {
  TensorFile file = decode_safetensors(bytes, name);
  check_format(file, kFormat, kVersion, name);
  const auto& names = architecture_names();
  const auto found = std::ranges::find(names, entry(file, "architecture"));
  if (found == names.end()) {
    throw Error(Error::Kind::read, "{} has the unknown architecture {:?}. Upgrade gst-vein", name,
                entry(file, "architecture"));
  }
  return {static_cast<Architecture>(found - names.begin()), std::move(file.tensors), entry(file, "training"),
          name};
}

std::string encode_model(const Model& model) {
  return encode_safetensors({{{"format", std::string(kFormat)},
                              {"format_version", std::to_string(kVersion)},
                              {"architecture", architecture_names().at(static_cast<int>(model.architecture))},
                              {"training", model.training}},
                             model.weights});
}

}  // namespace vein::render
