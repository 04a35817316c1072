// Many small rules, each over its own area of one plane, in order.
#pragma once

#include <vector>
#include "core/pixel_loop.h"

namespace vein {

template <class Rule>
struct Stamp {
  Rect area;
  Rule rule;
};

template <class Rule>
struct Stamps {
  View<float> out;
  const Stamp<Rule>* list;
  int count;

  VEIN_HOST_DEVICE int steps() const { return count; }
  VEIN_HOST_DEVICE int items(int step) const {
    const Rect& area = list[step].area;
    return (area.right - area.left) * (area.bottom - area.top);
  }
  VEIN_HOST_DEVICE void operator()(int step, int item) const {
    const Rect& area = list[step].area;
    const int x = area.left + item % (area.right - area.left);
    const int y = area.top + item / (area.right - area.left);
    out(x, y) = list[step].rule(x, y);
  }
};

template <class Rule>
void stamp(View<float> out, const std::vector<Stamp<Rule>>& stamps) {
  if (current_device() != nullptr)
    return for_each_step(Stamps<Rule>{out, readable(std::span(stamps)), static_cast<int>(stamps.size())});
  for (const Stamp<Rule>& one : stamps) fill(out, one.area, one.rule);
}

}  // namespace vein
