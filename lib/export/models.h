// The finder and the dense matcher as ONNX. cli/export.cpp describes their inputs and outputs.
#pragma once

#include "base/file.h"

namespace vein::onnx {

// `name` is "finder" or "matcher" for a shipped model, or a file of either kind.
void export_model(const std::string& name, const fs::path& output);

}  // namespace vein::onnx
