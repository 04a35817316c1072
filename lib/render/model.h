// A renderer's file: the generator's weights, and how they were made.
#pragma once

#include "render/safetensors.h"

namespace vein::render {

enum class Architecture { compact, nine_block };

const std::vector<const char*>& architecture_names();

struct Model {
  Architecture architecture = Architecture::compact;
  std::map<std::string, StoredTensor> weights;
  std::string training;  // JSON
  std::string name;      // for messages
};

// The bytes of the file `name`, or of the shipped model.
std::string read_model_file(const std::string& name);

Model decode_model(std::string_view bytes, const std::string& name);
std::string encode_model(const Model& model);

// Throws unless the metadata names `format` and a version that this build reads.
void check_format(const TensorFile& file, std::string_view format, int version, const std::string& name);

}  // namespace vein::render
