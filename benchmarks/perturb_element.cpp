// Prints the milliseconds that icdgperturb takes, on one thread, to give a rendered frame a new pose and new
// optics and to hand over its three masks.

#include <gst/app/app.h>

#include <chrono>
#include <iostream>

#include "support/meta.h"
#include "support/ref.h"

namespace {

using namespace vein;
using gst::Ref;

constexpr int kPictures = 20;
constexpr int kFrames = 2000;

Ref<GstElement> launch(const char* line) {
  Ref<GstElement> pipeline(gst_parse_launch_full(line, nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr));
  if (!pipeline) throw std::runtime_error("the elements were not found: start this with ./run");
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  return pipeline;
}

Ref<GstElement> child(const Ref<GstElement>& pipeline, const char* name) {
  return Ref<GstElement>(gst_bin_get_by_name(GST_BIN(pipeline.get()), name));
}

std::vector<Ref<GstBuffer>> rendered_frames() {
  const Ref<GstElement> pipeline =
      launch("veintopologysrc samples=1 ! raganrender ! appsink name=out sync=false");
  std::vector<Ref<GstBuffer>> frames;
  while (frames.size() < kPictures) {
    GstSample* const sample = gst_app_sink_pull_sample(GST_APP_SINK(child(pipeline, "out").get()));
    frames.emplace_back(gst_buffer_ref(gst_sample_get_buffer(sample)));
    gst_sample_unref(sample);
  }
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  return frames;
}

// Maps are resampled only when asked for, so ask.
GstPadProbeReturn take_masks(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer count) {
  const std::shared_ptr<const Sample> sample = gst::sample_of(GST_PAD_PROBE_INFO_BUFFER(info));
  for (const Layer layer : {kFinger, kVein, kJoint}) mask_of(sample->labels.value().maps(), layer);
  ++*static_cast<int*>(count);
  return GST_PAD_PROBE_OK;
}

}  // namespace

int main() try {
  gst_init(nullptr, nullptr);
  const std::vector<Ref<GstBuffer>> frames = rendered_frames();
  // Albumentations has no roll and no scatter of this kind, so the comparison uses the six operators that it
  // has.
  const Ref<GstElement> pipeline = launch(
      "appsrc name=in format=time max-bytes=0 "
      "caps=video/x-raw,format=GRAY8,width=600,height=300,framerate=30/1 ! "
      "icdgperturb threads=1 stage=both roll-weight=0 scatter-weight=0 pose-max=3 optics-max=3 noise=0 "
      "max-gain=0 ! "
      "fakesink name=out");
  int count = 0;
  gst_pad_add_probe(Ref<GstPad>(gst_element_get_static_pad(child(pipeline, "out").get(), "sink")).get(),
                    GST_PAD_PROBE_TYPE_BUFFER, take_masks, &count, nullptr);
  GstBufferList* const list = gst_buffer_list_new();
  for (int i = 0; i < kFrames; ++i) {
    GstBuffer* const buffer = gst_buffer_copy(frames[i % kPictures].get());
    Sample sample = *gst::sample_of(buffer);
    sample.key.index = i;
    gst::attach_sample(buffer, std::move(sample));
    gst_buffer_list_add(list, buffer);
  }

  const auto start = std::chrono::steady_clock::now();
  gst_app_src_push_buffer_list(GST_APP_SRC(child(pipeline, "in").get()), list);
  gst_app_src_end_of_stream(GST_APP_SRC(child(pipeline, "in").get()));
  const Ref<GstMessage> end(
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), GST_CLOCK_TIME_NONE,
                                 static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  if (count != kFrames) throw std::runtime_error("frames were lost");
  std::cout << spent.count() / kFrames << '\n';
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "perturb_element: %s\n", error.what());
  return 1;
}
