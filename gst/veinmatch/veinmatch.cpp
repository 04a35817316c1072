// gst-launch-1.0 -m v4l2src ! videoconvert ! veinselect ! veinroi ! veinmatch gallery=people ! fakesink
//
// It passes its frames on, and posts the element message `vein-match` for each finger, with these fields:
//
// - `accepted` says whether the `score`, which is at most 1, reaches the `threshold`.
// - `finger` is the gallery's name for it, or empty for a stranger.
// - `claim` is the name that was verified, or empty.
// - `sample` and `file` say which sample this was.
//
// It skips virtual samples, and cuts the ROI itself if it is given a frame. A gallery that is empty, damaged
// or lacks the claimed name is an error at the start. Later, an empty gallery or an unknown claim rejects
// the finger with a warning, and a damaged sample is left out with a warning.

#include <fmt/format.h>

#include "base/text.h"
#include "elements.h"
#include "match/gallery.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

class Matching final : public Filter {
 public:
  struct Settings {
    match::GallerySettings gallery;
    std::string claim;

    Properties properties() {
      const Properties own{{"gallery",
                            &gallery.location,
                            {},
                            "An enrolment folder, or any set that veinfilesrc reads",
                            Role::run},
                           {"claim",
                            &claim,
                            {},
                            "Verify that each finger from now on is this one; with none, search them all",
                            Role::immediate}};
      return own + gallery.properties();
    }
  };

  static ClassInfo class_info() {
    return class_info_for(
        {.sequential = true,
         .counters = {{"accepted", "Fingers that were known"}, {"rejected", "Fingers that were not"}}});
  }

  explicit Matching(const Settings& settings)
      : settings_(settings), extractor_(settings.gallery.extraction, remarks()) {}

  void started() override {
    gallery_.emplace(settings_.gallery, 0, Monitor{remarks()});
    gallery_->check_not_empty();
    if (!settings_.claim.empty()) gallery_->check_has(as_text(settings_.claim));
  }

  // The messages go out in stream order, so the work is done here.
  Job job(const InputFrame& input, Size /*size*/) override {
    if (input.whole() && input.sample().key.variant == 0) identify(input);
    return [input](const Executor& on) { return only(input.frame(on)); };
  }

 private:
  void identify(const InputFrame& input) {
    Frame frame = input.frame();
    const Sample sample = frame.sample;
    const std::optional<Frame> roi = extractor_.extract(std::move(frame), match::kRoiSize);
    if (!roi && sample.provenance.is<CameraFrame>()) return;
    match::Gallery& gallery = gallery_.value();
    gallery.refresh();
    const std::string claim = as_text(element().settings<Settings>().claim);
    // A mistyped name, or the last removal, must not stop a door.
    try {
      claim.empty() ? gallery.check_not_empty() : gallery.check_has(claim);
    } catch (const Error& error) {
      element().warn(error.what());
    }
    const match::Match found =
        roi ? gallery.search(*roi, claim) : match::Match{.threshold = gallery.threshold(claim)};
    const std::string finger = found.accepted() ? found.finger : "";
    ++element().counter(found.accepted() ? "accepted" : "rejected");
    GST_DEBUG_OBJECT(gst(), "%s scores %.3f, and the threshold is %.3f", sample.key.name().c_str(),
                     found.score, found.threshold);
    element().post(gst_structure_new(
        "vein-match", "finger", G_TYPE_STRING, finger.c_str(), "score", G_TYPE_DOUBLE, double{found.score},
        "threshold", G_TYPE_DOUBLE, found.threshold, "accepted", G_TYPE_BOOLEAN,
        found.accepted() ? TRUE : FALSE, "claim", G_TYPE_STRING, claim.c_str(), "sample", G_TYPE_STRING,
        sample.key.name().c_str(), "file", G_TYPE_STRING, sample.provenance.file().c_str(), nullptr));
  }

  Settings settings_;
  capture::Extractor extractor_;
  std::optional<match::Gallery> gallery_;
};

}  // namespace

bool register_veinmatch(GstPlugin* plugin) {
  return register_element<Matching>(
      plugin, {"veinmatch", "GstVeinMatch", "Finger-vein matcher", "Filter/Analyzer/Video",
               "Names each finger from a gallery, or rejects it as a stranger's"});
}

}  // namespace vein::gst
