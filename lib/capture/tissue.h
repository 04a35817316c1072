// Telling a finger's tissue from the light of an empty scanner.
#pragma once

#include "core/warp.h"

namespace vein::capture {

// Whether a picture is already an ROI: long, shaded as tissue is, and with no background along its sides.
bool is_all_tissue(GreyView picture);

// Whether two edges are a finger's, and not those of a lamp or of a gap in the rig. `crisp` says that both
// fall steeply to a darker ground.
bool holds_tissue(GreyView frame, const Band& band, bool crisp);

}  // namespace vein::capture
