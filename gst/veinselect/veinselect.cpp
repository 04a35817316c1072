// gst-launch-1.0 v4l2src ! video/x-raw,width=640,height=480 ! videoconvert ! veinselect ! veinroi !
//   siftflowaugment ! veinsink location=enrolled
//
// It posts the element message `vein-placement`, with these fields:
//
// - `event` is `arrived`, `accepted`, `rejected` or `left`. It is `waiting` each time that `patience` passes
//   with no good frame. It is `unsure` once for something that may be a finger, which starts no placement.
// - `placement` counts from 0 in each run, and `finger` is the name or empty.
// - `blur`, `motion`, `level`, `clipped` and `in_place` are the scores of the best frame.
// - `reason` says why a finger waits or is rejected.
//
// These are the reasons:
//
// - `dark`, `overexposed`, `moving` and `blurred`: no frame met `min-level`, `max-clipped`, `max-motion` or
//   `max-blur`.
// - `too-brief`: there was no earlier frame to judge stillness by.
// - `no-finger`: a triggered frame shows none.
// - `interrupted`: the stream was flushed, or stopped without an end.
// - `same-finger`: this finger has just come under another name. If the new name is right, present it again.
// - `other-finger`: a different finger has just come under this name. Change the name, or lay the finger as
//   before.
//
// With `post-scores=true` it posts `vein-frame` for every frame, with its `timestamp`, the same scores, and
// a `reason` that is empty for a good frame. It sends a gap event for each frame that it does not pass.

#include <fmt/format.h>

#include "base/text.h"
#include "capture/selector.h"
#include "elements.h"
#include "support/filter.h"
#include "support/foreign_metas.h"

namespace vein::gst {
namespace {

const char* advice_on(const std::string& reason) {
  if (reason == "dark") return ". Its level is under min-level";
  if (reason == "overexposed") return ". Its clipped share is above max-clipped";
  if (reason == "moving") return ". Its motion is above max-motion";
  if (reason == "blurred") return ". Its blur is above max-blur";
  if (reason == "too-brief") return ". If the camera sends one frame for each finger, set triggered=true";
  if (reason == "same-finger") {
    return ". This seems to be a finger that has just come under another name. If it was rejected there and "
           "this name is right, present it again";
  }
  return reason == "other-finger" ? ". Another finger has just come under this name: change or clear the name"
                                  : "";
}

// Returns them as text.
std::string set_scores(GstStructure* fields, const std::vector<std::pair<std::string, double>>& scores) {
  std::string text;
  for (const auto& [name, value] : scores) {
    gst_structure_set(fields, name.c_str(), G_TYPE_DOUBLE, value, nullptr);
    text += fmt::format("{}{} {:.3g}", text.empty() ? "" : ", ", name, value);
  }
  return text;
}

class Select final : public Filter {
 public:
  struct Settings {
    std::string finger;
    capture::SelectorSettings selector;
    double stall_time = 2;
    int bits = 0;
    bool post_scores = false;

    Properties properties() {
      const Properties own{
          {"finger",
           &finger,
           {},
           "The name of each finger that arrives from now on; with none, each is a new identity",
           Role::immediate},
          {"stall-time",
           &stall_time,
           {0.01, 3600},
           "Seconds without a frame after which a camera is reported as stopped",
           Role::run},
          {"bits", &bits, {0, 16}, "Bits in use in 16-bit frames; 0 finds out", Role::run},
          {"post-scores",
           &post_scores,
           {},
           "Post the message vein-frame, with the scores of each frame",
           Role::run},
      };
      return own + selector.properties();
    }
  };

  static ClassInfo class_info() {
    return class_info_for({.own_rate = true,
                           .tunable = true,
                           .sequential = true,
                           .counters = {{"accepted", "Placements whose best frame was passed"},
                                        {"rejected", "Placements with no frame that was good enough"}}});
  }

  explicit Select(const Settings& settings) : settings_(settings), selector_(settings.selector) {}

  void retune(const std::any& settings) override {
    selector_.set_settings(std::any_cast<const Settings&>(settings).selector);
    settings_ = std::any_cast<Settings>(settings);
  }

  int frames_per_input() const override { return 0; }
  int bits() const override { return settings_.bits; }
  double stall_time() const override { return settings_.selector.triggered ? 0 : settings_.stall_time; }

  // Each frame is compared with the one before, so the work is done here, in order.
  Job job(const InputFrame& input, Size /*size*/) override {
    constexpr double kUntimedFrame = 1.0 / 30;
    GstBuffer* const buffer = input.buffer();
    seconds_ = GST_BUFFER_PTS_IS_VALID(buffer) ? static_cast<double>(GST_BUFFER_PTS(buffer)) / GST_SECOND
                                               : seconds_ + kUntimedFrame;
    const std::string finger = as_text(element().settings<Settings>().finger);
    Frame frame = input.whole() ? input.frame() : Frame();
    // The buffer itself may be from a camera's small pool.
    frame.sample.input.metadata = std::shared_ptr<GstBuffer>(gst_buffer_new(), Unref());
    copy_foreign_metas(static_cast<GstBuffer*>(frame.sample.input.metadata.get()), buffer);
    capture::Selector::Outcome outcome = selector_.see(std::move(frame), seconds_, finger);
    if (settings_.post_scores) {
      GstStructure* const fields =
          gst_structure_new("vein-frame", "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS(buffer), "reason",
                            G_TYPE_STRING, outcome.fault.c_str(), nullptr);
      set_scores(fields, outcome.scores);
      element().post(fields);
    }
    auto frames = std::make_shared<Frames>(announce(std::move(outcome)));
    return [frames](const Executor& /*on*/) { return std::move(*frames); };
  }

  Frames release(Break why) override {
    if (why == Break::stall) {
      element().warn(fmt::format("the camera has sent no frame for {} s", settings_.stall_time));
      return announce(selector_.hurry());
    }
    if (why == Break::new_size) element().inform("the camera has changed its size, which ends any placement");
    return announce(selector_.end());
  }

  void forget() override { announce(selector_.abandon()); }

 private:
  Frames announce(capture::Selector::Outcome outcome) const {
    for (const capture::Selector::Event& event : outcome.events) {
      GstStructure* const fields = gst_structure_new(
          "vein-placement", "event", G_TYPE_STRING, event.what.c_str(), "placement", G_TYPE_INT64,
          event.placement, "finger", G_TYPE_STRING, event.finger.c_str(), nullptr);
      if (!event.reason.empty())
        gst_structure_set(fields, "reason", G_TYPE_STRING, event.reason.c_str(), nullptr);
      const std::string scores = set_scores(fields, event.scores);

      if (event.what == "accepted" || event.what == "rejected") ++element().counter(event.what);
      GST_DEBUG_OBJECT(gst(), "placement %" G_GINT64_FORMAT " %s %s", event.placement, event.what.c_str(),
                       scores.c_str());
      element().post(fields);
      if (event.what == "accepted")
        element().inform(fmt::format("placement {} accepted ({})", event.placement, scores));
      if (!event.reason.empty()) {
        element().warn(fmt::format("placement {} {}: {}{}{}", event.placement, event.what, event.reason,
                                   scores.empty() ? "" : fmt::format(" ({})", scores),
                                   advice_on(event.reason)));
      }
    }
    return std::move(outcome.frames);
  }

  Settings settings_;
  capture::Selector selector_;
  double seconds_ = 0;
};

}  // namespace

bool register_veinselect(GstPlugin* plugin) {
  return register_element<Select>(
      plugin, {"veinselect", "GstVeinSelect", "Finger-vein frame selector", "Filter/Analyzer/Video",
               "Passes the best frame of each placement of a finger"});
}

}  // namespace vein::gst
