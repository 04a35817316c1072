#include "render/losses.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/huber_loss.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/where.h>

namespace vein::render {
namespace {

// One value for each picture.
at::Tensor mean_over(const at::Tensor& pictures, const at::Tensor& mask) {
  return (pictures * mask).sum({1, 2, 3}, true) / mask.sum({1, 2, 3}, true).clamp_min(1);
}

}  // namespace

at::Tensor least_squares(const at::Tensor& scores, double target) {
  return (scores - target).square().mean();
}

at::Tensor distance(const at::Tensor& a, const at::Tensor& b) { return 2 * (a - b).abs().mean(); }

at::Tensor distance(const at::Tensor& a, const at::Tensor& b, const at::Tensor& mask) {
  return 2 * mean_over((a - b).abs(), mask).mean();
}

at::Tensor shape_loss(const at::Tensor& pictures, const at::Tensor& finger) {
  // Measured from the background towards the finger's mean, so that it holds for a bright background too.
  const at::Tensor background = mean_over(pictures.detach(), 1 - finger);
  const at::Tensor contrast = mean_over(pictures.detach(), finger) - background;
  const at::Tensor span = at::where(contrast < 0, contrast.clamp_max(-0.05), contrast.clamp_min(0.05));
  const at::Tensor soft = ((pictures - background) * (20 / span) - 5).sigmoid();
  return at::huber_loss(soft, finger);
}

at::Tensor beside(const at::Tensor& veins) {
  return (1 - veins) *
         at::upsample_bilinear2d(at::avg_pool2d(veins, 8), {veins.size(2), veins.size(3)}, false);
}

at::Tensor contrast_loss(const at::Tensor& pictures, const at::Tensor& brighter, const at::Tensor& darker) {
  return (kContrastMargin - 2 * (mean_over(pictures, brighter) - mean_over(pictures, darker))).relu().mean();
}

}  // namespace vein::render
