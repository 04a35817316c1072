// The safetensors format: a JSON header and raw numbers, so that loading one never runs code.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace vein::render {

struct StoredTensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

struct TensorFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, StoredTensor> tensors;
};

std::string encode_safetensors(const TensorFile& file);

// Takes finite F32 tensors only. `name` is for messages.
TensorFile decode_safetensors(std::string_view bytes, const std::string& name);

}  // namespace vein::render
