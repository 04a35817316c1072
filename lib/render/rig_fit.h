#pragma once

#include "capture/lying_finger.h"
#include "render/measured_rig.h"

namespace vein::render {

// From the captures of the most frequent size.
MeasuredRig measure_rig(const std::vector<capture::LyingFinger>& all);

}  // namespace vein::render
