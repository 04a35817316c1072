// gst-launch-1.0 videotestsrc num-buffers=3 ! icdgperturb ! pngenc ! multifilesink location=perturbed%d.png

#include "elements.h"
#include "perturb/icdg.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

class Perturb final : public SimpleFilter {
 public:
  using Settings = perturb::Settings;

  explicit Perturb(Settings settings) : settings_(std::move(settings)) { settings_.check(); }

  bool labels_suffice(bool downstream) const override { return downstream; }

  Frame process(Frame frame) const override { return perturb::perturb(settings_, std::move(frame)); }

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
