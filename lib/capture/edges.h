#pragma once

#include <optional>

#include "core/warp.h"

namespace vein::capture {

struct Edges {
  Band band;
  bool tissue;  // false if what lies between them may be an empty scanner
};

// The two long edges of what has a finger's shape, lying or upright, on a darker or a brighter background.
std::optional<Edges> find_edges(GreyView frame, std::optional<bool> only_upright = std::nullopt);

}  // namespace vein::capture
