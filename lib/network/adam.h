#pragma once

#include "network/weights.h"

namespace vein {

// Adam with decoupled weight decay. Its state is a set of weights, to be stored like any other.
class Adam {
 public:
  // It first moves the networks to `device`.
  Adam(const std::vector<Weights*>& networks, at::Device device, double first_beta, double decay = 0);

  Weights& state() { return state_; }

  // Descends `loss` along these parameters alone; `step` counts from 1.
  void descend(const at::Tensor& loss, double rate, int step);

 private:
  double first_beta_;
  double decay_;
  std::vector<at::Tensor> parameters_;
  std::vector<at::Tensor> means_;
  std::vector<at::Tensor> squares_;
  Weights state_;
};

}  // namespace vein
