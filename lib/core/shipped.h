#pragma once

#include "core/file.h"

namespace vein {

// What users write for a model that comes with gst-vein.
inline constexpr const char* kShipped = "default";

// A file of models/. It is found from this library's own place, so that an installation can be moved.
fs::path shipped_file(const char* name);

}  // namespace vein
