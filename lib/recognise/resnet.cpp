#include "recognise/resnet.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/affine_grid_generator.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/full.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <fmt/format.h>

namespace vein::recognise {
namespace {

struct Stage {
  int blocks, width, stride;
};

struct Shape {
  int stem_kernel, stem_width;
  std::vector<Stage> stages;
  bool bottleneck;
  Size places;  // that the head tells apart
  int embedding;
};

Shape shape_of(Depth depth) {
  if (depth == Depth::small) return {5, 16, {{1, 32, 2}, {1, 64, 2}, {1, 64, 1}}, false, {8, 4}, 128};
  const std::array<std::array<int, 4>, 4> counts{{{2, 2, 2, 2}, {3, 4, 6, 3}, {3, 4, 6, 3}, {3, 4, 23, 3}}};
  const auto [a, b, c, d] = counts.at(static_cast<std::size_t>(depth) - 1);
  return {7, 64, {{a, 64, 1}, {b, 128, 2}, {c, 256, 2}, {d, 512, 2}}, depth >= Depth::of_50, {5, 2}, 512};
}

// A normalisation follows each layer, so the size of its weights only sets how fast they turn.
constexpr float kFirstGain = 0.4F;

}  // namespace

ResNet::ResNet(Depth depth, const Random& random) : depth_(depth) {
  const Shape shape = shape_of(depth);
  const auto add = [&](const std::string& name, int in, int out, int kernel, int stride, float gain = 1) {
    weights_.add_drawn(name + ".weight", {out, in, kernel, kernel}, random.at(name), kFirstGain);
    weights_.add(name + ".scale", at::full({out}, gain, at::kFloat));
    weights_.add(name + ".bias", at::full({out}, 0, at::kFloat));
    add_statistics(name, out);
    return Layer{name, stride};
  };
  add("stem", 1, shape.stem_width, shape.stem_kernel, 2);
  // A deep network trains only if its blocks start near the identity.
  const float last_gain = depth == Depth::small ? 1 : 0.1F;
  int in = shape.stem_width;
  for (const auto& [blocks, width, first_stride] : shape.stages) {
    const int out = shape.bottleneck ? 4 * width : width;
    for (int i = 0; i < blocks; ++i) {
      const int stride = i == 0 ? first_stride : 1;
      const auto name = [number = blocks_.size()](char part) {
        return fmt::format("block{}{}", number, part);
      };
      Block& block = blocks_.emplace_back();
      if (shape.bottleneck) {
        block.layers = {add(name('a'), in, width, 1, 1), add(name('b'), width, width, 3, stride),
                        add(name('c'), width, out, 1, 1, last_gain)};
      } else {
        block.layers = {add(name('a'), in, out, 3, stride), add(name('b'), out, out, 3, 1, last_gain)};
      }
      if (stride > 1 || in != out) block.shortcut = add(name('s'), in, out, 1, stride);
      in = out;
    }
  }
  const int features = in * shape.places.width * shape.places.height;
  weights_.add_drawn("head.weight", {shape.embedding, features}, random.at("head"), kFirstGain);
  add_statistics("head", shape.embedding);
}

ResNet::ResNet(const Model& model) : ResNet(model.depth, Random(0)) {
  weights_.load(model.weights, model.name);
  statistics_.load(model.weights, model.name);
}

int ResNet::embedding_size() const { return shape_of(depth_).embedding; }

void ResNet::add_statistics(const std::string& name, int channels) {
  statistics_.add(name + ".mean", at::full({channels}, 0, at::kFloat));
  statistics_.add(name + ".variance", at::full({channels}, 1, at::kFloat));
}

at::Tensor ResNet::standardised(const std::string& name, const at::Tensor& x, bool training,
                                const at::Tensor& scale, const at::Tensor& bias) const {
  return at::batch_norm(x, scale, bias, statistics_[name + ".mean"], statistics_[name + ".variance"],
                        training, 0.05, 1e-5, false);
}

at::Tensor ResNet::apply(const Layer& layer, const at::Tensor& x, bool training) const {
  const at::Tensor weight = weights_[layer.name + ".weight"].to(x.scalar_type());
  return standardised(layer.name, at::conv2d(x, weight, {}, layer.stride, weight.size(2) / 2), training,
                      weights_[layer.name + ".scale"], weights_[layer.name + ".bias"]);
}

at::Tensor ResNet::embed(const at::Tensor& pictures, bool training) const {
  at::Tensor x = apply({"stem", 2}, pictures, training).contiguous(at::MemoryFormat::ChannelsLast).relu_();
  if (depth_ != Depth::small) x = at::max_pool2d(x, 3, 2, 1);
  for (const Block& block : blocks_) {
    at::Tensor y = x;
    for (const Layer& layer : block.layers) {
      y = apply(layer, y, training);
      if (&layer != &block.layers.back()) y.relu_();
    }
    x = y.add_(block.shortcut ? apply(*block.shortcut, x, training) : x).relu_();
  }
  const Size places = shape_of(depth_).places;
  if (x.size(3) != places.width) x = at::adaptive_avg_pool2d(x, {places.height, places.width});
  x = at::linear(x.permute({0, 2, 3, 1}).flatten(1), weights_["head.weight"].to(x.scalar_type()));
  x = standardised("head", x.to(at::kFloat), training, {}, {});
  return x / x.norm(2, 1, true).clamp_min(1e-12);
}

at::Tensor as_input(const std::vector<const Grey*>& pictures) {
  const Size size = pictures.front()->size();
  const at::Tensor input = at::empty({std::ssize(pictures), 1, size.height, size.width}, at::kFloat);
  auto* out = input.data_ptr<float>();
  for (const Grey* picture : pictures) {
    for (int y = 0; y < size.height; ++y) out = std::copy_n(picture->view().row(y), size.width, out);
  }
  return input.sub_(128).div_(48);
}

at::Tensor warped(const at::Tensor& input, const std::vector<Affine>& matrices) {
  static_assert(sizeof(Affine) == 6 * sizeof(float));
  const at::Tensor theta =
      at::from_blob(const_cast<Affine*>(matrices.data()), {std::ssize(matrices), 2, 3}, at::kFloat);
  return at::grid_sampler(input, at::affine_grid_generator(theta.to(input.device()), input.sizes(), false), 0,
                          0, false);
}

}  // namespace vein::recognise
