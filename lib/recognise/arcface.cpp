#include "recognise/arcface.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cross_entropy_loss.h>

#include <numbers>

namespace vein::recognise {

at::Tensor arcface_loss(const at::Tensor& embeddings, const at::Tensor& centres, const at::Tensor& labels,
                        double scale, double margin) {
  const at::Tensor directions = centres / centres.norm(2, 1, true).clamp_min(1e-12);
  // The arc cosine has no slope at its ends, and past a half turn the cosine would rise again.
  const at::Tensor angles =
      (embeddings * directions.index_select(0, labels)).sum(1, true).clamp(-0.9999, 0.9999).acos();
  const at::Tensor own = scale * (angles + margin).clamp_max(std::numbers::pi).cos();
  return at::cross_entropy_loss(
      (scale * embeddings).matmul(directions.t()).scatter_(1, labels.unsqueeze(1), own), labels);
}

}  // namespace vein::recognise
