#pragma once

#include "core/sample.h"
#include "support/element.h"

namespace vein::gst {

// Makes one frame from each frame, of the same size.
class Filter : public Behaviour {
 public:
  static Glue glue();

  // Called on many threads at once.
  virtual Frame process(Frame frame) const = 0;
};

}  // namespace vein::gst
