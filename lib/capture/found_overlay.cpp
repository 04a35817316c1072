#include "capture/found_overlay.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "capture/quality.h"
#include "image/opencv.h"
#include "sample/pen.h"
#include "sample/roi.h"

namespace vein::capture {

void draw_found(const OverlaySettings& settings, const FingerSearch& search, const cv::Mat& canvas,
                const std::string& scores) {
  const Pen pen(canvas);
  if (!search.finger) {
    if (settings.caption) pen.caption(search.ready_roi > 0.5F ? "an ROI" : "no finger");
    return;
  }
  const Detection& finger = *search.finger;
  const FingerAxis& axis = finger.axis;
  for (const std::vector<Point>* edge : {&finger.upper, &finger.lower}) {
    if (settings.finger) pen.line(*edge, finger.sure() ? Pen::kGreen : Pen::kRed);
  }
  if (settings.caption) {
    pen.caption(fmt::format("{} {:.2f}, in place {:.2f}{}", finger.sure() ? "finger" : "unsure",
                            finger.confidence, finger.in_place, scores));
  }
  if (!finger.sure()) return;
  if (settings.roi) pen.line(roi_about(axis), Pen::kYellow, true);
  for (const FoundJoint& joint : finger.joints) {
    const float ahead = axis.ahead_of(joint.place);
    if (settings.joints && joint.seen)
      pen.line(std::array{axis.at(ahead, -0.3F), axis.at(ahead, 0.3F)}, Pen::kBlue);
  }
  const float way = finger.tip_ahead > 0.5F ? 0.08F : -0.08F;
  if (settings.landmarks)
    pen.line(std::array{axis.at(-way, -0.08F), axis.at(way), axis.at(-way, 0.08F)}, Pen::kBlue);
}

Frame overlay(const OverlaySettings& settings, const Finder& finder, Frame frame, bool colour,
              const Executor& on) {
  frame.sample.history.push_back({"overlay", {}, false});
  if (frame.sample.labels && !colour) {
    frame.picture = overlay_labels(settings, frame, on);
    return frame;
  }
  const SerialOpenCv serial;
  on.commit();
  frame = to_device(std::move(frame));
  const Size size = frame.size();
  Grey rgb(colour ? Size{3 * size.width, size.height} : Size());
  cv::Mat canvas = as_mat(frame.picture.view());
  if (colour)
    cv::cvtColor(as_mat(frame.picture.view()), canvas = as_mat(rgb.view()).reshape(3), cv::COLOR_GRAY2RGB);
  if (frame.sample.labels) {
    overlay_labels(settings, frame.sample, canvas);
  } else if (frame.sample.content == Content::roi) {
    draw_found(settings, {size, std::nullopt, 1}, canvas);
  } else {
    const FingerSearch& search = finder.search(frame);
    std::string scores;
    if (search.finger && settings.caption) {
      const FrameQuality quality = inspect(frame.picture.view(), *search.finger);
      scores = fmt::format(", level {:.0f}, clipped {:.2f}, blur {:.1f}", quality.level, quality.clipped,
                           quality.blur);
    }
    draw_found(settings, search, canvas, scores);
  }
  if (colour) frame.picture = std::move(rgb);
  return frame;
}

}  // namespace vein::capture
