#pragma once

#include <ATen/core/Tensor.h>

namespace vein::recognise {

// The mean loss of Deng et al., 2019. `embeddings` are unit rows; `centres` has a row of any length for each
// class.
at::Tensor arcface_loss(const at::Tensor& embeddings, const at::Tensor& centres, const at::Tensor& labels,
                        double scale, double margin);

}  // namespace vein::recognise
