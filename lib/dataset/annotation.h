#pragma once

#include "core/sample.h"

namespace vein::dataset {

// Where the stored ROI image was cut, and the misalignment that led there.
struct RoiCut {
  Quad corners;
  Operation misalignment;
};

// FingerVeinSyn-5M's XML, followed by our own fields (docs/formats.md).
std::string annotate(const Sample& sample, Size size, const std::optional<RoiCut>& cut);

}  // namespace vein::dataset
