// render/restyle.h on tensors, for training.
#pragma once

#include "render/batch.h"
#include "render/generator.h"

namespace vein::render {

struct Translation {
  at::Tensor clean;        // with no grain, which no cycle could undo
  at::Tensor grain_stops;  // on the generator's grid
};

// Restyles `image`, whose priors are those of `batch`.
Translation translate(const Generator& generator, const at::Tensor& image, const Batch& batch);

// As a camera would store it: with grain, in whole grey levels. Picture i takes its noise from random.at(i).
at::Tensor photographed(const Generator& generator, const Translation& translation, const Random& random);

}  // namespace vein::render
