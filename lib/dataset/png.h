#pragma once

#include <string>
#include <string_view>

#include "core/image.h"

namespace vein::dataset {

constexpr std::size_t kLargestPng = std::size_t{2} * kMaxSide * kMaxSide;

// An 8-bit grey PNG. With its defaults, libpng would take longer over it than all the rest of a sample's
// work.
std::string encode_png(GreyView picture);

// `name` is for messages.
Grey decode_png(std::string_view bytes, const std::string& name);

}  // namespace vein::dataset
