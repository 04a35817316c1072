#include "render/discriminator.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/leaky_relu.h>

namespace vein::render {
namespace {

// Grain and veins are a few grey levels deep. Beside the picture, a discriminator gets its detail amplified.
// Both are taken from the root of the light, which shows it the faintest stain on a black background.
at::Tensor with_detail(const at::Tensor& light, double amplification) {
  const at::Tensor pictures = (light.relu() + 0.001).sqrt();
  const std::int64_t height = pictures.size(2) - 2;
  const std::int64_t width = pictures.size(3) - 2;
  const auto moved = [&](int x, int y) { return pictures.narrow(2, y, height).narrow(3, x, width); };
  const at::Tensor detail = moved(1, 1) - 0.25 * (moved(0, 1) + moved(2, 1) + moved(1, 0) + moved(1, 2));
  return at::cat({2 * moved(1, 1) - 1, (amplification * detail).tanh()}, 1);
}

}  // namespace

Discriminator::Discriminator(Region region, const Random& random) : region_(region) {
  weights_.add_convolution("first", 2, 16, 4, random);
  weights_.add_convolution("second", 16, 32, 4, random);
  weights_.add_convolution("third", 32, 48, 4, random);
  weights_.add_convolution("score", 48, 1, 3, random, 0.3F);
}

at::Tensor Discriminator::judge(const at::Tensor& pictures, const Batch& batch) const {
  at::Tensor x;
  switch (region_) {
    case Region::global:
      x = with_detail(at::avg_pool2d(pictures, 4), 20);
      break;
    case Region::finger:
      x = with_detail(at::avg_pool2d(pictures * batch.finger, 2), 40);
      break;
    case Region::roi:
      x = with_detail(batch.roi_of(pictures), 60);
      break;
  }
  x = x.contiguous(at::MemoryFormat::ChannelsLast);
  for (const char* layer : {"first", "second", "third"})
    x = at::leaky_relu(weights_.convolve(layer, x, 2), 0.2);
  return weights_.convolve("score", x);
}

}  // namespace vein::render
