// gst-launch-1.0 videotestsrc num-buffers=3 ! icdgperturb ! pngenc ! multifilesink location=perturbed%d.png
//
// The pose operators are roll, scale, rotation and shift. The optical ones are exposure, skin scatter,
// motion blur and optical blur, and the sensor's gain and noise follow them. With no labels, the finger
// turns and scales about the frame's centre, and rolls between the edges that the finder sees.
//
// `preset=roi` stands for `stage=both roll-weight=0 max-rotation=2 max-scale=0.05 max-shift-y=0.02`. Any of
// those that is set after it takes its place.

#include <fmt/ranges.h>

#include "capture/finder.h"
#include "elements.h"
#include "perturb/icdg.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

class Perturb final : public SimpleFilter {
 public:
  using Settings = perturb::Settings;

  static ClassInfo class_info() { return class_info_for({.tunable = true}); }

  explicit Perturb(Settings settings) : settings_(std::move(settings)) { settings_.check(); }

  void retune(const std::any& settings) override {
    std::any_cast<const Settings&>(settings).check();
    settings_ = std::any_cast<Settings>(settings);
  }

  bool takes_undrawn() const override { return true; }
  // A rendered frame is drawn before it is posed.
  bool leaves_undrawn() const override {
    return settings_.stage == perturb::Stage::automatic || settings_.stage == perturb::Stage::optics;
  }

  Frame process(Frame frame, const Executor& on) const override {
    const std::size_t before = frame.sample.history.size();
    frame = perturb::perturb(settings_, std::move(frame), capture::find_outline, on);
    for (const Operation& drawn : std::span(frame.sample.history).subspan(before)) {
      GST_LOG_OBJECT(gst(), "%s: %s %s", frame.sample.key.name().c_str(), drawn.name.c_str(),
                     fmt::format("{}", drawn.values).c_str());
    }
    return frame;
  }

 private:
  Settings settings_;
};

}  // namespace

bool register_icdgperturb(GstPlugin* plugin) {
  return register_element<Perturb>(
      plugin, {"icdgperturb", "GstIcdgPerturb", "Intra-class diversity generator", "Filter/Effect/Video",
               "Varies a finger's pose and the camera's optics; labels follow"});
}

}  // namespace vein::gst
