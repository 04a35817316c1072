// Between GStreamer's buffers and the library's frames.
#pragma once

#include <gst/video/video.h>

#include "core/sample.h"
#include "support/ref.h"

namespace vein::gst {

// GRAY8 of any size that the library takes.
Ref<GstCaps> frame_caps();

// A buffer on its way into an element. It can be copied into a job.
class Arrival {
 public:
  // `place` counts the stream's buffers; it is the index of a frame that comes with no sample.
  Arrival(GstBuffer* buffer, const GstVideoInfo& info, std::int64_t place);

  GstBuffer* buffer() const { return buffer_.get(); }
  Size size() const { return {info_.width, info_.height}; }
  std::int64_t place() const { return place_; }
  Sample sample() const;
  Frame frame() const;

 private:
  std::shared_ptr<GstBuffer> buffer_;
  GstVideoInfo info_;
  std::int64_t place_;
};

// The buffer owns the picture, and so may outlive any pipeline.
Ref<GstBuffer> to_buffer(Frame frame);

// Copies the times, the flags and the metas that do not depend on the pixels.
void copy_timing(GstBuffer* to, GstBuffer* from);

}  // namespace vein::gst
