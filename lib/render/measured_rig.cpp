#include "render/measured_rig.h"

#include <fmt/format.h>

#include "topology/finger.h"

namespace vein::render {

Properties MeasuredRig::framing() {
  return {{"turn", &turn, {-180, 180}, ""},
          {"zoom", &zoom, topology::Camera::kZoomRange, ""},
          {"centre-x", &centre_x, {0, 1}, ""},
          {"centre-y", &centre_y, {0, 1}, ""}};
}

Properties MeasuredRig::pose() {
  return {{"max-rotation", &max_rotation, {0, 180}, ""},
          {"max-shift-x", &max_shift_x, {0, 0.5}, ""},
          {"max-shift-y", &max_shift_y, {0, 0.5}, ""}};
}

std::vector<Assignment> MeasuredRig::settings() const {
  MeasuredRig copy = *this;
  std::vector<Assignment> all{{"veintopologysrc", "framing", "crossing"}};
  for (const auto& [element, properties] :
       {std::pair("veintopologysrc", copy.framing()), {"icdgperturb", copy.pose()}}) {
    for (const Property& property : properties)
      all.push_back({element, property.name, fmt::format("{}", *std::get<double*>(property.field))});
  }
  all.push_back({"raganrender", "backdrop", "true"});
  return all;
}

}  // namespace vein::render
