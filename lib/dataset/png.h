#pragma once

#include <string>
#include <string_view>

#include "core/image.h"

namespace vein::dataset {

// An 8-bit grey PNG. With its defaults, libpng would take longer over it than all the rest of a sample's
// work.
std::string encode_png(GreyView picture);

}  // namespace vein::dataset
