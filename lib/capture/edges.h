#pragma once

#include <optional>

#include "core/warp.h"

namespace vein::capture {

// The two edges of the finger in a frame, lying or upright, on a darker or a brighter background. It is empty
// where no two long edges enclose a finger, as in a blank frame or a picture that is already an ROI.
std::optional<Band> find_edges(GreyView frame, std::optional<bool> only_upright = std::nullopt);

}  // namespace vein::capture
