#pragma once

#include "network/weights.h"
#include "recognise/model.h"

namespace vein::recognise {

// A ResNet (He et al., 2016) whose head keeps the places of its features, as ArcFace's does.
class ResNet {
 public:
  ResNet(Depth depth, const Random& random);
  explicit ResNet(const Model& model);

  Weights& weights() { return weights_; }
  // The running means and variances of the batch normalisations.
  Weights& statistics() { return statistics_; }
  int embedding_size() const;

  // From (batch, 1, height, width) to unit vectors in 32 bits. The layers work in the type of `pictures`.
  // With `training`, they are normalised by the batch, which also moves the statistics.
  at::Tensor embed(const at::Tensor& pictures, bool training) const;

 private:
  struct Layer {
    std::string name;
    int stride;
  };
  struct Block {
    std::vector<Layer> layers;
    std::optional<Layer> shortcut;
  };

  void add_statistics(const std::string& name, int channels);
  at::Tensor standardised(const std::string& name, const at::Tensor& x, bool training,
                          const at::Tensor& scale, const at::Tensor& bias) const;
  at::Tensor apply(const Layer& layer, const at::Tensor& x, bool training) const;

  Depth depth_;
  std::vector<Block> blocks_;
  Weights weights_;
  Weights statistics_;
};

// Pictures of one size as a network's input, with mid-grey at 0.
at::Tensor as_input(const std::vector<const Grey*>& pictures);

// Each picture sampled through its 2x3 matrix, in coordinates that run from -1 to 1. Beyond its edge is grey.
at::Tensor warped(const at::Tensor& input, const std::vector<Affine>& matrices);

}  // namespace vein::recognise
