#pragma once

#include <atomic>

#include "core/sample.h"
#include "support/ref.h"

namespace vein::gst {

// Puts an element's frames into the kind of memory that downstream needs.
class Outlet {
 public:
  // Takes downstream's answer to an allocation query.
  void decide(GstQuery* allocation);
  // Asks that of the pad's peer, for the caps that the pad has.
  void ask(GstPad* source);

  // On any thread.
  Ref<GstBuffer> wrap(Frame frame) const;

 private:
  std::atomic<bool> for_other_process_ = false;
};

}  // namespace vein::gst
