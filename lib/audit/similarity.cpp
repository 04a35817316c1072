#include "audit/similarity.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

#include <nlohmann/json.hpp>

namespace vein::audit {
namespace {

at::Tensor as_matrix(const Vectors& vectors) {
  return at::from_blob(const_cast<float*>(vectors.values.data()),
                       {std::ssize(vectors), std::ssize(vectors[0])}, at::kFloat);
}

}  // namespace

void Vectors::add(std::span<const float> vector, int finger) {
  values.insert(values.end(), vector.begin(), vector.end());
  fingers.push_back(finger);
}

void compare(const Vectors& rows, const Vectors& columns,
             const std::function<void(std::size_t, std::span<const float>)>& use) {
  constexpr std::int64_t kBlock = 128;
  if (rows.size() == 0 || columns.size() == 0) return;
  for (std::size_t row = 0; const at::Tensor& block : as_matrix(rows).split(kBlock)) {
    const at::Tensor scores = block.mm(as_matrix(columns).t()).contiguous();
    for (std::int64_t i = 0; i < scores.size(0); ++i)
      use(row++, {scores[i].const_data_ptr<float>(), columns.size()});
  }
}

std::int64_t Cosines::total() const { return std::reduce(counts.begin(), counts.end()); }

double Cosines::share_from(double threshold) const {
  const std::int64_t first = std::lround((threshold + 1) / 2 * static_cast<double>(counts.size()));
  return static_cast<double>(std::reduce(counts.begin() + first, counts.end())) /
         static_cast<double>(total());
}

double Cosines::threshold_for(double share) const {
  const double allowed = share * static_cast<double>(total());
  std::size_t first = counts.size();
  for (std::int64_t above = 0; first > 0 && static_cast<double>(above += counts[first - 1]) <= allowed;)
    --first;
  return 2 * static_cast<double>(first) / static_cast<double>(counts.size()) - 1;
}

nlohmann::json Cosines::to_json() const {
  double mean = 0;
  double squares = 0;
  for (const Series::Value& bin : curve()) {
    mean += bin.x * bin.y;
    squares += bin.x * bin.x * bin.y;
  }
  std::vector<std::int64_t> coarse(100);
  for (std::size_t i = 0; i < counts.size(); ++i) coarse[i * coarse.size() / counts.size()] += counts[i];
  if (total() == 0) return {{"pairs", 0}};
  return {{"pairs", total()},
          {"mean", mean},
          {"deviation", std::sqrt(std::max(squares - mean * mean, 0.0))},
          {"histogram", coarse}};
}

Cosines impostors_among(const Vectors& vectors) {
  Cosines cosines;
  compare(vectors, vectors, [&](std::size_t row, std::span<const float> scores) {
    for (std::size_t column = 0; column < row; ++column) {
      if (vectors.fingers[column] != vectors.fingers[row]) cosines.add(scores[column]);
    }
  });
  return cosines;
}

}  // namespace vein::audit
