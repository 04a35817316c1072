#pragma once

#include "core/warp.h"

namespace vein {

// A picture moved by `warp` into a frame of `size`, bilinearly. Beyond its edge the picture repeats.
Grey resample(const Grey& picture, const Warp& warp, Size size);

// The same for values that must not be mixed: each pixel takes the nearest, and zero beyond the edge.
Grey resample_nearest(const Grey& labels, const Warp& warp, Size size);

// The inside of `corners` as an upright picture of `size`. What lies beyond the picture's edge is black.
Grey cut(const Grey& picture, const Quad& corners, Size size);

}  // namespace vein
