// gst-launch-1.0 v4l2src ! videoconvert ! veinoverlay ! videoconvert ! autovideosink
//
// It gives RGB if the next element takes that. It stays grey if that element asks for GRAY8 first or takes
// any caps, and on a GPU. On a frame with no labels, the outline is green, or red where the finder is
// unsure. The ROI's box is yellow, and the joints and the arrow to the tip are blue.

#include "capture/found_overlay.h"
#include "elements.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

class Overlay final : public Filter {
 public:
  struct Settings {
    OverlaySettings marks;
    std::string finder = kShipped;

    Properties properties() { return marks.properties() + Properties{capture::finder_property(&finder)}; }
  };

  static ClassInfo class_info() { return class_info_for({.tunable = true, .colour = true}); }

  explicit Overlay(const Settings& settings)
      : settings_(settings), finder_(capture::Finder::named(settings.finder)) {}

  nlohmann::json facts() const override { return capture::finder_facts(settings_.finder, *finder_); }

  void retune(const std::any& settings) override {
    finder_ = capture::Finder::named(std::any_cast<const Settings&>(settings).finder);
    settings_ = std::any_cast<Settings>(settings);
  }

  void use_colour(bool colour) override { colour_ = colour; }

  Job job(const InputFrame& input, Size /*size*/) override {
    return [marks = settings_.marks, finder = finder_, colour = colour_, input](const Executor& on) {
      return only(capture::overlay(marks, *finder, input.frame(on), colour, on));
    };
  }

 private:
  Settings settings_;
  std::shared_ptr<const capture::Finder> finder_;
  bool colour_ = false;
};

}  // namespace

bool register_veinoverlay(GstPlugin* plugin) {
  return register_element<Overlay>(
      plugin, {"veinoverlay", "GstVeinOverlay", "Finger-vein overlay", "Filter/Editor/Video",
               "Draws a sample's labels, or the finger that is found in a camera's frame"});
}

}  // namespace vein::gst
