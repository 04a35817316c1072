#pragma once

#include "render/weights.h"

namespace vein::render {

// Adam with the paper's betas of 0.5 and 0.999. Its state is a set of weights, to be stored like any other.
class Adam {
 public:
  explicit Adam(const std::vector<const Weights*>& networks);

  Weights& state() { return state_; }

  // Descends `loss` along these parameters alone; `step` counts from 1.
  void descend(const at::Tensor& loss, double rate, int step);

 private:
  std::vector<at::Tensor> parameters_;
  std::vector<at::Tensor> means_;
  std::vector<at::Tensor> squares_;
  Weights state_;
};

}  // namespace vein::render
