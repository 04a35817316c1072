#pragma once

#include "core/sample.h"
#include "topology/anatomy.h"
#include "topology/growth.h"
#include "topology/vessel.h"

namespace vein::topology {

// An identity. It depends on the key's seed and identity alone, and not on the frame.
struct Finger {
  Anatomy anatomy;
  std::vector<Vessel> vessels;
};

Finger grow(const Growth& growth, const Key& key);

enum class Framing { whole, crossing };

struct Camera {
  Framing framing = Framing::whole;
  double zoom = 1.0;

  Properties properties() {
    return {
        {"framing",
         Choice(&framing, {"whole", "crossing"}),
         {},
         "Show the whole finger, or its middle crossing the frame as most scanners do"},
        {"zoom", &zoom, {0.8, 2}, "Magnification on top of the framing"},
    };
  }

  // From finger coordinates to the pixels of a frame, tip to the right.
  Affine placement(const Anatomy& anatomy, Size size) const;
};

// The sample `key` of `finger` at rest, as maps.
Frame show(std::shared_ptr<const Finger> finger, const Camera& camera, const Key& key, Size size);

}  // namespace vein::topology
