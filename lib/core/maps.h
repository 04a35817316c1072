// The vein, finger and joint maps share one image, a bit each, so that one pass moves all three.
#pragma once

#include <optional>

#include "core/warp.h"

namespace vein {

enum Layer : std::uint8_t { kFinger = 1, kVein = 2, kJoint = 4 };

// One layer as 0 and 255.
Grey mask_of(const Grey& maps, Layer layer);

// The finger, the vein and the joint mask, one below the other.
Grey stacked_masks(const Grey& maps);

// The maps as a picture to look at: a grey finger, lighter joints and white veins.
Grey picture_of(const Grey& maps);

// The smallest box around a layer, if the frame shows any of it.
std::optional<Rect> bounds_of(const Grey& maps, Layer layer);

Band finger_band(const Grey& maps, bool upright);

}  // namespace vein
