// The terms of FVeinSyn eqs 9 to 11. Pictures run from 0 to 1; the losses are on the paper's scale of -1
// to 1.
#pragma once

#include <ATen/core/Tensor.h>

namespace vein::render {

constexpr double kContrastMargin = 0.2;

// Eq. 4.
at::Tensor least_squares(const at::Tensor& scores, double target);

// The mean absolute difference, over all pixels or over a mask.
at::Tensor distance(const at::Tensor& a, const at::Tensor& b);
at::Tensor distance(const at::Tensor& a, const at::Tensor& b, const at::Tensor& mask);

// The Huber loss between the finger's mask and a soft one read from the picture.
at::Tensor shape_loss(const at::Tensor& pictures, const at::Tensor& finger);

// Weights for the tissue next to the veins. Measured against all the tissue, eq. 11 is met by darkening whole
// parts of the finger, while the veins in them fade.
at::Tensor beside(const at::Tensor& veins);

// Eq. 11: the region `brighter` should be brighter than `darker` by the margin.
at::Tensor contrast_loss(const at::Tensor& pictures, const at::Tensor& brighter, const at::Tensor& darker);

}  // namespace vein::render
