// How a scanner frames fingers, and what it shows around them. Both are measured, not trained.
#pragma once

#include <memory>
#include <string>

#include "base/property.h"
#include "image/image.h"

namespace vein::render {

struct MeasuredRig {
  double turn = 0;
  double zoom = 1;
  double centre_x = 0.5;
  double centre_y = 0.5;
  double max_rotation = 0;
  double max_shift_x = 0;
  double max_shift_y = 0;
  // The median of what lies beside the fingers. Where they always cover it, it is filled in from the sides.
  std::shared_ptr<const Grey> backdrop;

  Size size() const { return backdrop->size(); }
  // The numbers, under the names of the elements' properties.
  Properties framing();
  Properties pose();
  // What makes a pipeline frame its fingers so.
  std::vector<Assignment> settings() const;
};

}  // namespace vein::render
