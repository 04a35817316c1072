#pragma once

#include <functional>
#include <string>

#include "core/file.h"
#include "core/image.h"

namespace vein::dataset {

constexpr std::uintmax_t kLargestImageFile = std::uintmax_t{256} << 20U;

// Whether the name ends as that of a BMP, PNG, JPEG, TIFF or PGM file does.
bool is_image(const fs::path& path);

// Grey, palette or colour, of 8 or 16 bits. For one of 16, `bits` is given the number that this image needs
// and returns the number to assume. `name` is for messages.
Grey decode_image(std::string_view bytes, const std::string& name,
                  const std::function<int(int)>& bits = std::identity());

}  // namespace vein::dataset
