#include "app/app_sink_reader.h"

#include <gst/app/gstappsink.h>

#include "app/properties.h"
#include "base/error.h"
#include "support/caps.h"
#include "support/element.h"

namespace vein::app {
namespace {

using gst::Ref;

// The elements before a sink pad, nearest first, up to a source or a place where streams fork or join.
std::vector<GstElement*> chain_before(GstPad* pad) {
  std::vector<GstElement*> chain;
  while (pad != nullptr && GST_PAD_PEER(pad) != nullptr) {
    GstElement* const element = chain.emplace_back(GST_PAD_PARENT(GST_PAD_PEER(pad)));
    const bool plain =
        element->numsinkpads == 1 && element->numsrcpads == 1 && factory_of(element) != "veinmix";
    pad = plain ? GST_PAD(element->sinkpads->data) : nullptr;
  }
  return chain;
}

}  // namespace

AppSinkReader::AppSinkReader(const Line& line, int threads)
    : pipeline_({"appsink"}, line.description),
      sink_pad_(gst_element_get_static_pad(pipeline_.last(), "sink")) {
  for (const Assignment& one : line.settings) pipeline_.set(one.element, one.property, one.value);
  const auto names_gpu = [](const Ref<GstElement>& one) {
    return gst::Element::of(one.get()) != nullptr &&
           g_object_class_find_property(G_OBJECT_GET_CLASS(one.get()), "device") != nullptr &&
           gst::text_of(one.get(), "device") != "cpu";
  };
  // Enough frames wait here to keep the line busy while a trainer takes its step, and to fill a GPU's
  // batches.
  const guint waiting = std::ranges::any_of(pipeline_.elements(), names_gpu) ? 512 : 64;
  g_object_set(pipeline_.last(), "caps", gst::in_any_memory(gst::camera_caps()).get(), "sync", FALSE,
               "enable-last-sample", FALSE, "max-buffers", waiting, nullptr);
  pipeline_.set_threads(threads);
  if (line.input) keep_input(*line.input);
}

void AppSinkReader::keep_input(std::size_t input) {
  GstElement* const mix = chain_before(sink_pad_.get()).back();
  const Ref<GstPad> mix_pad(gst_element_get_static_pad(mix, "src"));
  const std::vector<Ref<GstPad>> inputs = gst::across(mix_pad.get());
  const Ref<GstPad> from(gst_pad_get_peer(inputs.at(input).get()));
  const Ref<GstPad> to(gst_pad_get_peer(mix_pad.get()));
  for (const Ref<GstPad>& other : inputs) {
    if (other == inputs[input]) continue;
    for (GstElement* element : chain_before(other.get())) gst_bin_remove(GST_BIN(pipeline_.gst()), element);
  }
  gst_bin_remove(GST_BIN(pipeline_.gst()), mix);
  gst_pad_link(from.get(), to.get());
}

bool AppSinkReader::can_follow() const {
  GstElement* const first = chain_before(sink_pad_.get()).back();
  return gst::Element::of(first) != nullptr && first->numsinkpads == 0 && factory_of(first) != "veinmix" &&
         number_of(first, "is-live") == 0 && number_of(first, "hold") == 0 &&
         number_of(first, "epochs") == 1 && number_of(first, "num-buffers") < 0;
}

std::shared_ptr<const sampling::IdentityIndex> AppSinkReader::fingers() const {
  const Ref<GstPad> pad(gst_element_get_static_pad(chain_before(sink_pad_.get()).back(), "src"));
  return gst::query_source(pad.get()).value().fingers;
}

std::optional<std::pair<sampling::MixSettings, std::size_t>> AppSinkReader::mix() const {
  GstElement* const first = chain_before(sink_pad_.get()).back();
  if (factory_of(first) != "veinmix" || first->numsinkpads == 0) return std::nullopt;
  for (const Ref<GstPad>& input : gst::across(GST_PAD(first->srcpads->data))) {
    const std::vector<GstElement*> chain = chain_before(input.get());
    if (chain.empty() || chain.back()->numsinkpads > 0 || chain.back()->numsrcpads > 1) return std::nullopt;
  }
  return {{{gst::text_of(first, "shares"), gst::text_of(first, "on-end")}, first->numsinkpads}};
}

nlohmann::json AppSinkReader::settings() const { return gst::describe_upstream(sink_pad_.get()).settings; }

void AppSinkReader::follow(sampling::FrameSequence sequence) {
  GstElement* const source = chain_before(sink_pad_.get()).back();
  gst_element_send_event(source, gst::new_follow_event(std::move(sequence)));
  if (!playing_) {
    // So that it keeps the fingers that it has grown.
    g_object_set(source, "shuffle", TRUE, nullptr);
  } else if (gst_element_seek_simple(pipeline_.last(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0) == FALSE) {
    throw Error(Error::Kind::settings,
                "a frame is missing, and an element of the pipeline cannot seek to make another");
  }
}

bool AppSinkReader::start() {
  // An appsink waits for frames to be pulled while it holds the lock that its change to PLAYING needs. So it
  // makes that change before any frame can come.
  gst_element_set_state(pipeline_.last(), GST_STATE_PLAYING);
  return gst_element_set_state(pipeline_.gst(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE;
}

std::optional<gst::InputFrame> AppSinkReader::pull(const WaitCallbacks& callbacks) {
  const bool refused = !std::exchange(playing_, true) && !start();
  const auto read_bus = [&] {
    const Ref<GstBus> bus(gst_element_get_bus(pipeline_.gst()));
    while (gst_bus_have_pending(bus.get()) != FALSE) pipeline_.attend(0, callbacks.remarks);
  };
  for (auto* const sink = GST_APP_SINK(pipeline_.last());; callbacks.idle()) {
    read_bus();
    if (refused) throw Error(Error::Kind::settings, "the pipeline would not start");
    if (const Ref<GstSample> sample{gst_app_sink_try_pull_sample(sink, 100 * GST_MSECOND)}) {
      read_bus();
      GstCaps* const caps = gst_sample_get_caps(sample.get());
      if (caps != caps_.get() && converter_.set_caps(caps)) caps_.reset(gst_caps_ref(caps));
      Ref<GstBuffer> buffer(gst_buffer_ref(gst_sample_get_buffer(sample.get())));
      return converter_.take(std::move(buffer));
    }
    if (gst_app_sink_is_eos(sink) != FALSE) break;
  }
  read_bus();
  return std::nullopt;
}

}  // namespace vein::app
