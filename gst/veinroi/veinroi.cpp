// gst-launch-1.0 veinfilesrc location=captures ! veinroi ! video/x-raw,width=240,height=80 ! veinsink
//   location=small
//
// The caps after it set the ROI's size, which is 300x100 by default. It sends a gap event for a frame with
// no finger. A stream that comes from no set is judged by its first picture that shows anything, and is
// taken for ROIs only if that is at least 1.9 times as long as wide.

#include <fmt/format.h>

#include "base/error.h"
#include "capture/extractor.h"
#include "elements.h"
#include "support/filter.h"

namespace vein::gst {
namespace {

class Roi final : public Filter {
 public:
  using Settings = capture::ExtractionSettings;

  static ClassInfo class_info() {
    return class_info_for(
        {.own_size = Size{300, 100},
         .counters = {{"no-finger", "Frames that were dropped because they show no finger"}}});
  }

  explicit Roi(const Settings& settings) : extractor_(settings, remarks()) {}

  nlohmann::json facts() const override { return extractor_.facts(); }

  bool takes_undrawn() const override { return true; }

  Job job(const InputFrame& input, Size size) override {
    const Sample sample = input.sample();
    if (frames_++ == 0) from_files_ = sample.provenance.is<StoredImage>();
    const capture::Input kind =
        extractor_.input_of(sample, input.size(), [&input] { return input.frame().picture; });
    return [this, input, size, kind](const Executor& on) {
      if (std::optional<Frame> roi = extractor_.extract(input.frame(on), size, kind, on))
        return only(std::move(*roi));
      report_no_finger(input.sample());
      return Frames();
    };
  }

  Frames release(Break why) override {
    if (why != Break::end) return {};
    const std::uint64_t dropped = element().counter("no-finger");
    if (dropped == frames_ && from_files_) {
      throw Error(Error::Kind::input,
                  "found no finger in any of the {} images. If they are ROIs already, set input=rois",
                  frames_);
    }
    if (dropped > 0)
      element().warn(fmt::format("{} of {} frames showed no finger, and gave no ROI", dropped, frames_));
    extractor_.finish();
    return {};
  }

 private:
  // Every file and placement is named. For a camera's plain frames the warnings grow rarer.
  void report_no_finger(const Sample& sample) const {
    const std::uint64_t count = ++element().counter("no-finger");
    GST_DEBUG_OBJECT(gst(), "dropping %s, which shows no finger", sample.key.name().c_str());
    if (sample.provenance.is<StoredImage>()) {
      element().warn(fmt::format("no finger in {}", sample.provenance.file()));
    } else if (sample.provenance.is<SelectedFrame>()) {
      element().warn(fmt::format("no finger in placement {}", sample.key.identity));
    } else if (std::has_single_bit(count)) {
      element().warn(fmt::format("no finger in frame {}; {} such frames so far", sample.key.index, count));
    }
  }

  capture::Extractor extractor_;
  std::uint64_t frames_ = 0;
  bool from_files_ = false;
};

}  // namespace

bool register_veinroi(GstPlugin* plugin) {
  return register_element<Roi>(
      plugin, {"veinroi", "GstVeinRoi", "Finger-vein region of interest", "Filter/Converter/Video",
               "Cuts the upright, grey-normalised ROI, from labels or by finding the finger"});
}

}  // namespace vein::gst
