#include "core/overlay.h"

#include <opencv2/imgproc.hpp>

#include "core/opencv.h"
#include "core/pixel_loop.h"

namespace vein {
namespace {

// Marks the pixels of a layer that touch one outside it.
struct Outline {
  GreyView picture, maps;
  int solid_layers, dotted_layers;

  VEIN_HOST_DEVICE std::uint8_t operator()(int x, int y) const {
    const int around = maps(greater(x - 1, 0), y) & maps(lesser(x + 1, maps.width - 1), y) &
                       maps(x, greater(y - 1, 0)) & maps(x, lesser(y + 1, maps.height - 1));
    const int layers = solid_layers | ((x + y) % 4 < 2 ? dotted_layers : 0);
    if ((maps(x, y) & ~around & layers) == 0) return picture(x, y);
    return picture(x, y) > 215 ? 0 : 255;
  }
};

// OpenCV draws between pixels when given this many bits of fraction.
constexpr int kFractionBits = 4;

cv::Point fixed(Point p) {
  return {cvRound(p.x * (1 << kFractionBits)), cvRound(p.y * (1 << kFractionBits))};
}

void draw_labels(const OverlaySettings& settings, const Labels& labels, Grey& picture) {
  const int solid = (settings.veins ? kVein : 0) | (settings.finger ? kFinger : 0);
  fill(picture.view(), picture.view().all(),
       Outline{picture.view(), labels.maps().view(), solid, settings.joints ? kJoint : 0});
  const cv::Mat canvas = as_mat(picture.view());
  if (settings.roi) {
    std::vector<cv::Point> corners;
    std::ranges::transform(labels.roi(), std::back_inserter(corners), fixed);
    cv::polylines(canvas, corners, true, 0, 3, cv::LINE_AA, kFractionBits);
    cv::polylines(canvas, corners, true, 255, 1, cv::LINE_AA, kFractionBits);
  }
  if (!settings.landmarks) return;
  for (const Point& point : labels.landmarks().in_order()) {
    cv::circle(canvas, fixed(point), 5 << kFractionBits, 0, cv::FILLED, cv::LINE_AA, kFractionBits);
    cv::circle(canvas, fixed(point), 3 << kFractionBits, 255, cv::FILLED, cv::LINE_AA, kFractionBits);
  }
}

void draw_caption(const Sample& sample, Grey& picture) {
  std::string text = sample.labels ? sample.key.name() : "no labels";
  for (const Operation& operation : sample.history) {
    if (!operation.values.empty()) text += " " + operation.name;
  }
  const cv::Mat canvas = as_mat(picture.view());
  cv::putText(canvas, text, {4, 14}, cv::FONT_HERSHEY_SIMPLEX, 0.45, 0, 3, cv::LINE_AA);
  cv::putText(canvas, text, {4, 14}, cv::FONT_HERSHEY_SIMPLEX, 0.45, 255, 1, cv::LINE_AA);
}

}  // namespace

Frame overlay(const OverlaySettings& settings, Frame frame) {
  if (frame.sample.labels) draw_labels(settings, *frame.sample.labels, frame.picture);
  if (settings.caption) draw_caption(frame.sample, frame.picture);
  frame.sample.history.push_back({"overlay", {}, false});
  return frame;
}

}  // namespace vein
