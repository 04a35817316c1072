#pragma once

#include <functional>
#include <mutex>

#include "core/sample.h"
#include "support/ref.h"

namespace vein::gst {

// An element offers this in an allocation query if it needs no picture of a grown finger's maps.
GType labels_suffice_api();

// Puts an element's frames into the kind of memory that downstream needs.
class Outlet {
 public:
  // Sets a pad's caps, through `set`, to a form of the fixed GRAY8 caps `plain`. Frames on a GPU are
  // announced as CUDAMemory if downstream takes that. If it takes only host memory, they stay on the GPU
  // until it maps them.
  bool announce(GstPad* source, const GstCaps* plain, bool on_device,
                const std::function<bool(GstCaps*)>& set);
  bool labels_suffice() const { return labels_suffice_; }

  // These may be called on any thread. The first draws the picture, where this thread works, if it is needed.
  Frame finished(Frame frame) const { return labels_suffice_ ? std::move(frame) : drawn(std::move(frame)); }
  Ref<GstBuffer> wrap(Frame frame, Device* device);

 private:
  void ask(GstPad* source, GstCaps* caps);
  GstMemory* memory_of(Grey picture) const;
  GstMemory* blank(Size size);

  std::atomic<bool> for_other_process_ = false;
  std::atomic<bool> labels_suffice_ = false;
  std::atomic<bool> nv12_ = false;
  std::mutex mutex_;  // guards what follows
  Ref<GstMemory> blank_;
  std::pair<Size, Device*> blank_for_;
};

}  // namespace vein::gst
