#pragma once

#include "helpers.h"
#include "render/renderer.h"

namespace vein::test {

// Stands in for a real capture: a finger that crosses a 640x480 frame, with exact labels to check against.
inline Frame fake_capture(std::int64_t identity) {
  const Key key{.seed = 99, .identity = identity};
  Frame frame = topology::show(std::make_shared<topology::Finger>(topology::grow({}, key)),
                               {topology::Framing::crossing}, key, {640, 480});
  const Grey clean = render::closed_form_of(frame.sample, {}).picture();
  frame.picture =
      make_image(clean.size(), [clean = clean.view(), noise = Noise(Random(identity))](int x, int y) {
        return to_grey(static_cast<float>(clean(x, y)) * (1 + 0.03F * noise(x, y)));
      });
  return frame;
}

}  // namespace vein::test
