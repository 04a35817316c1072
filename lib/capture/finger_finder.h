#pragma once

#include <optional>

#include "core/warp.h"

namespace vein::capture {

// A real capture, turned so that its finger lies with the tip to the right.
struct FoundFinger {
  Grey picture;
  Band band;
  int first;  // the columns in which both edges show
  int last;
  float width;  // the mean, in pixels
  Point proximal_joint;
  Point distal_joint;
  Quad roi;
};

std::optional<FoundFinger> find_finger(const Grey& capture);

}  // namespace vein::capture
