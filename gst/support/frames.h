// Between GStreamer's buffers and the library's frames.
#pragma once

#include <gst/video/video.h>

#include "core/sample.h"
#include "support/cuda_bridge.h"
#include "support/ref.h"

namespace vein::gst {

// GRAY8 of any size that the library takes.
Ref<GstCaps> frame_caps();

// That, and the deeper greys and the YUV that cameras give. videoconvert would turn 10 or 12 bits in 16
// black, and leave the range of YUV narrow.
Ref<GstCaps> camera_caps();

// The caps of frames of one size, at `frames` in `seconds`.
Ref<GstCaps> fixed_caps(Size size, int frames, int seconds);

// The same in GPU memory, and then as NV12 there, which is how stock CUDA elements take grey.
Ref<GstCaps> cuda_forms(const GstCaps* caps);
// `caps`, and then their CUDA forms.
Ref<GstCaps> in_any_memory(Ref<GstCaps> caps);
// `caps` with no word of a kind of memory or a format.
Ref<GstCaps> formless(const GstCaps* caps);

// The first of `caps`, as GRAY8 in host memory.
Ref<GstCaps> first_plain(const GstCaps* caps);

// Fixes the size nearest to `preferred`, with square pixels if it can.
void fixate_size(GstStructure* fields, Size preferred);

// A buffer on its way into an element. It can be copied into a job.
class Arrival {
 public:
  GstBuffer* buffer() const { return buffer_.get(); }
  Size size() const { return {info_.width, info_.height}; }
  // Null for host memory, whatever the caps say.
  Device* device() const { return device_of(buffer()); }
  // False for a buffer that is empty or marked as corrupted.
  bool whole() const;
  // A frame that comes with no sample has its place in the stream as its index.
  Sample sample() const;
  // Where this thread works.
  Frame frame() const;
  // The picture, for as long as `owner` is held. It is the buffer's own memory if that is plain GRAY8, and
  // otherwise a copy.
  struct Pixels {
    GreyView view;
    std::shared_ptr<const void> owner;
  };
  Pixels pixels() const;

 private:
  friend class Intake;

  std::shared_ptr<GstBuffer> buffer_;
  GstVideoInfo info_{};
  std::int64_t place_ = 0;
  int bits_ = 0;
};

// What must be known of a stream, in order, to read its buffers.
class Intake {
 public:
  // `bits` are those in use in 16-bit frames. With 0, it takes the most that this frame, or two in a row
  // before it, have needed.
  explicit Intake(int bits = 0) : stated_bits_(bits) {}

  bool set_caps(const GstCaps* caps);
  // Zero before the caps.
  Size size() const { return next_.size(); }
  Arrival take(Ref<GstBuffer> buffer);

 private:
  int stated_bits_;
  int last_bits_ = 0;
  Arrival next_;
};

// Marks the memory of an undrawn frame.
constexpr guint kUndrawnFlag = GST_MEMORY_FLAG_LAST << 8U;

// It owns the picture, which is on the host, and so may outlive any pipeline.
GstMemory* to_memory(Grey picture);

// Copies the times, the flags and the metas that do not depend on the pixels.
void copy_timing(GstBuffer* to, GstBuffer* from);

}  // namespace vein::gst
