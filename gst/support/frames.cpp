#include "support/frames.h"

#include "core/error.h"
#include "support/meta.h"

namespace vein::gst {

Ref<GstCaps> frame_caps() {
  return Ref<GstCaps>(gst_caps_new_simple(
      "video/x-raw", "format", G_TYPE_STRING, "GRAY8", "width", GST_TYPE_INT_RANGE, 1, kMaxSide, "height",
      GST_TYPE_INT_RANGE, 1, kMaxSide, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr));
}

Arrival::Arrival(GstBuffer* buffer, const GstVideoInfo& info, std::int64_t place)
    : buffer_(gst_buffer_ref(buffer), Unref()), info_(info), place_(place) {}

Sample Arrival::sample() const {
  const std::shared_ptr<const Sample> carried = sample_of(buffer());
  if (!carried) return {.key = {.index = place_}};
  Sample sample = *carried;
  // Some element has changed the frame without telling the meta how.
  if (sample.labels && sample.labels->size() != size()) sample.labels.reset();
  return sample;
}

Frame Arrival::frame() const {
  GstVideoFrame mapped;
  const GstVideoMeta* const layout = gst_buffer_get_video_meta(buffer());
  const bool fits = layout == nullptr || (std::cmp_greater_equal(layout->width, info_.width) &&
                                          std::cmp_greater_equal(layout->height, info_.height));
  if (!fits || gst_video_frame_map(&mapped, &info_, buffer(), GST_MAP_READ) == FALSE) {
    throw Error(Error::Kind::input,
                "a buffer of {} bytes does not hold the {}x{} GRAY8 frame that its caps describe",
                gst_buffer_get_size(buffer()), info_.width, info_.height);
  }
  const std::unique_ptr<GstVideoFrame, void (*)(GstVideoFrame*)> unmap(&mapped, &gst_video_frame_unmap);
  return {Grey(GreyView{static_cast<const std::uint8_t*>(GST_VIDEO_FRAME_PLANE_DATA(&mapped, 0)), info_.width,
                        info_.height, GST_VIDEO_FRAME_PLANE_STRIDE(&mapped, 0)}),
          sample()};
}

Ref<GstBuffer> to_buffer(Frame frame) {
  auto* const picture = new Grey(std::move(frame.picture));
  const std::size_t size = picture->elements().size();
  Ref<GstBuffer> buffer(
      gst_buffer_new_wrapped_full(static_cast<GstMemoryFlags>(0), picture->view().data, size, 0, size, picture,
                                  [](gpointer owned) { delete static_cast<Grey*>(owned); }));
  attach_sample(buffer.get(), std::move(frame.sample));
  return buffer;
}

void copy_timing(GstBuffer* to, GstBuffer* from) {
  gst_buffer_copy_into(
      to, from, static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0, -1);
  gpointer state = nullptr;
  while (GstMeta* const meta = gst_buffer_iterate_meta(from, &state)) {
    if (gst_meta_api_type_get_tags(meta->info->api) != nullptr || meta->info->transform_func == nullptr)
      continue;
    GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
    meta->info->transform_func(to, meta, from, _gst_meta_transform_copy, &whole);
  }
}

}  // namespace vein::gst
