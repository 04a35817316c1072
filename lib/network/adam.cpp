#include "network/adam.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros_like.h>
#include <fmt/format.h>

namespace vein {

Adam::Adam(const std::vector<Weights*>& networks, at::Device device, double first_beta, double decay)
    : first_beta_(first_beta), decay_(decay) {
  for (Weights* network : networks) {
    network->move_to(device);
    for (const at::Tensor& parameter : network->all()) {
      state_.add(fmt::format("mean{}", parameters_.size()), means_.emplace_back(at::zeros_like(parameter)));
      state_.add(fmt::format("square{}", parameters_.size()),
                 squares_.emplace_back(at::zeros_like(parameter)));
      parameters_.push_back(parameter.requires_grad_());
    }
  }
}

void Adam::descend(const at::Tensor& loss, double rate, int step) {
  loss.backward({}, false, false, parameters_);
  const at::NoGradGuard no_grad;
  std::vector<at::Tensor> gradients;
  gradients.reserve(parameters_.size());
  for (const at::Tensor& parameter : parameters_) {
    gradients.push_back(parameter.grad().defined() ? parameter.grad() : at::zeros_like(parameter));
    parameter.mutable_grad().reset();
  }
  const std::vector<at::Tensor> steps(parameters_.size(),
                                      at::scalar_tensor(step, parameters_.front().options()));
  at::_fused_adamw_(parameters_, gradients, means_, squares_, {}, steps, rate, first_beta_, 0.999, decay_,
                    1e-8, false, false);
}

}  // namespace vein
