#pragma once

#include "core/sample.h"

namespace vein::perturb {

// What the optical operators work on. Grey levels stay unrounded from the first operator to the last.
class Canvas {
 public:
  explicit Canvas(const Frame& frame);

  Plane levels;

  // The ROI, or the corners of a frame that has no labels.
  const Quad& region() const { return region_; }
  // Over the finger, or over a frame that has no labels.
  float mean_level() const;

 private:
  const Labels* labels_;
  Quad region_;
};

}  // namespace vein::perturb
