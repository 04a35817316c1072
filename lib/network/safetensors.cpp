#include "network/safetensors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/shipped.h"

namespace vein {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kPrefix = sizeof(std::uint64_t);
constexpr std::size_t kLargestHeader = std::size_t{16} << 20U;

[[noreturn]] void reject(const std::string& name, std::string_view why) {
  throw Error(Error::Kind::read, "{} {}. Copy it again, or make it with `vein train`", name, why);
}

StoredTensor decode_tensor(const json& entry, std::string_view data, const std::string& name) {
  if (entry.at("dtype") != "F32") reject(name, "holds tensors that are not 32-bit floats");
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  if (end > data.size()) reject(name, "is truncated");
  StoredTensor tensor{entry.at("shape").get<std::vector<std::int64_t>>(), {}};
  double count = 1;  // a double cannot wrap round
  for (const std::int64_t side : tensor.shape) count *= side < 0 ? NAN : static_cast<double>(side);
  if (begin > end || count * sizeof(float) != static_cast<double>(end - begin)) {
    reject(name, "is damaged: a tensor's shape and size disagree");
  }
  tensor.values.resize((end - begin) / sizeof(float));
  std::copy_n(data.begin() + begin, end - begin, reinterpret_cast<char*>(tensor.values.data()));
  if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); })) {
    reject(name, "is damaged: it holds numbers that are not finite");
  }
  return tensor;
}

}  // namespace

std::string encode_safetensors(const TensorFile& file) {
  json header = {{"__metadata__", file.metadata}};
  std::string data;
  for (const auto& [name, tensor] : file.tensors) {
    const std::size_t begin = data.size();
    data.append(reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size() * sizeof(float));
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + kPrefix - 1) / kPrefix * kPrefix, ' ');
  const auto prefix = std::bit_cast<std::array<char, kPrefix>>(std::uint64_t{text.size()});
  return std::string(prefix.data(), kPrefix) + text + data;
}

TensorFile decode_safetensors(std::string_view bytes, const std::string& name) {
  if (bytes.size() <= kPrefix) reject(name, "is truncated");
  std::uint64_t header_size = 0;
  std::memcpy(&header_size, bytes.data(), kPrefix);
  bytes.remove_prefix(kPrefix);
  if (bytes.front() != '{' || header_size > kLargestHeader) reject(name, "is not a safetensors file");
  if (header_size > bytes.size()) reject(name, "is truncated");

  TensorFile file;
  std::size_t unread = bytes.size() - header_size;
  try {
    const json header = json::parse(bytes.substr(0, header_size));
    for (const auto& [key, entry] : header.items()) {
      if (key == "__metadata__") {
        entry.get_to(file.metadata);
        continue;
      }
      const StoredTensor& tensor = file.tensors[key] = decode_tensor(entry, bytes.substr(header_size), name);
      if (tensor.values.size() * sizeof(float) > unread) reject(name, "is damaged: its tensors overlap");
      unread -= tensor.values.size() * sizeof(float);
    }
  } catch (const json::exception&) {
    reject(name, "is damaged: its header is not that of a safetensors file");
  }
  return file;
}

std::string TensorFormat::encode(TensorFile file) const {
  file.metadata["format"] = name;
  file.metadata["format_version"] = std::to_string(version);
  return encode_safetensors(file);
}

void TensorFormat::check(const TensorFile& file, const std::string& file_name) const {
  if (const std::string found = file.entry("format"); found != name) {
    throw Error(Error::Kind::read, "{} is not a {} file{}. Give one that `{}` made", file_name, name,
                found.empty() ? "" : fmt::format(": its format is {:?}", found), command);
  }
  if (file.entry("format_version") != std::to_string(version)) {
    throw Error(Error::Kind::read,
                "{} has format version {:?}, and this gst-vein reads version {}. Upgrade gst-vein", file_name,
                file.entry("format_version"), version);
  }
}

std::string TensorFormat::read(const std::string& file_name, const char* shipped) const try {
  constexpr std::uintmax_t kLargestFile = std::uintmax_t{256} << 20U;
  return read_file(file_name == kShipped ? shipped_file(shipped) : fs::path(file_name), kLargestFile);
} catch (const Error& error) {
  throw Error(error.kind(), "{}. The model must be a file from `{}`, or \"{}\"", error.what(), command,
              kShipped);
}

}  // namespace vein
