#include "render/rig_fit.h"

#include <opencv2/imgproc.hpp>

#include "base/quantile.h"
#include "base/subsample.h"
#include "image/opencv.h"
#include "image/pixel_loop.h"
#include "render/examples.h"
#include "topology/finger.h"

namespace vein::render {
namespace {

using capture::LyingFinger;
using Fingers = std::vector<const LyingFinger*>;

bool upright(const LyingFinger& finger) { return finger.to_capture.xx == 0; }

Size capture_size(const LyingFinger& finger) {
  const Size size = finger.picture.size();
  return upright(finger) ? Size{size.height, size.width} : size;
}

Fingers of_usual_kind(const std::vector<LyingFinger>& all) {
  std::map<std::tuple<int, int, bool>, Fingers> kinds;
  for (const LyingFinger& finger : all)
    kinds[{finger.picture.width(), finger.picture.height(), upright(finger)}].push_back(&finger);
  return std::ranges::max_element(kinds, {}, [](const auto& kind) { return kind.second.size(); })->second;
}

// A picture of the lying finger, turned back as it was captured.
cv::Mat1b as_captured(const LyingFinger& finger, const cv::Mat& lying) {
  const Size size = capture_size(finger);
  cv::Mat1b result;
  cv::warpAffine(lying, result, as_matrix(finger.to_capture), {size.width, size.height}, cv::INTER_NEAREST);
  return result;
}

// The finger with a margin, carried on to both ends of the frame.
cv::Mat1b covered_by(const LyingFinger& finger) {
  cv::Mat1b covered(finger.picture.height(), finger.picture.width(), std::uint8_t{0});
  for (int x = 0; x < covered.cols; ++x) {
    // The outline is least sure at its ends, where it may cut a corner.
    const int end = std::min(static_cast<int>(0.15F * finger.width), (finger.last - finger.first) / 2);
    const int known = std::clamp(x, finger.first + end, finger.last - end);
    const float reach = finger.band.half_width[known] + 0.06F * finger.width +
                        0.25F * static_cast<float>(std::abs(x - known));
    cv::line(covered, {x, cvFloor(finger.band.centre[known] - reach)},
             {x, cvCeil(finger.band.centre[known] + reach)}, 255);
  }
  return covered;
}

// A neighbouring finger may stay in view, so nothing of the contrast of a vein is kept. What is narrower than
// `width` stays only if it is over twice as bright as its surroundings, as a rig's highlights are.
Grey without_veins(const cv::Mat1f& levels, int width) {
  const cv::Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {width, width});
  cv::Mat1f floor;
  cv::Mat1f broad;
  cv::morphologyEx(levels, floor, cv::MORPH_OPEN, disc);
  cv::morphologyEx(floor, broad, cv::MORPH_CLOSE, disc);
  cv::GaussianBlur(broad, broad, {0, 0}, 0.2 * width);
  return make_image({levels.cols, levels.rows}, [&](int x, int y) {
    return to_grey(mix(broad(y, x), levels(y, x), smoothstep(2, 3, levels(y, x) / (floor(y, x) + 2))));
  });
}

Grey backdrop_of(Fingers fingers) {
  subsample_evenly(fingers, 64);
  std::vector<std::pair<cv::Mat1b, cv::Mat1b>> captures;
  for (const LyingFinger* finger : fingers) {
    captures.emplace_back(as_captured(*finger, as_mat(finger->picture.view())),
                          as_captured(*finger, covered_by(*finger)));
  }
  const cv::Size size = captures.front().first.size();
  cv::Mat1f medians(size, 0.0F);
  cv::Mat1f known(size, 0.0F);
  for (int i = 0; i < size.area(); ++i) {
    std::vector<std::uint8_t> levels;
    for (const auto& [picture, covered] : captures) {
      if (covered(i) == 0) levels.push_back(picture(i));
    }
    // Fewer could all be captures whose finger was not found where it lay.
    if (levels.size() < std::min(captures.size(), 3 + captures.size() / 8)) continue;
    medians(i) = quantile(levels, 0.5);
    known(i) = 1;
  }
  cv::Mat1f near;
  cv::Mat1f weight;
  const double sigma = 0.02 * std::max(size.width, size.height);
  cv::GaussianBlur(medians, near, {0, 0}, sigma);
  cv::GaussianBlur(known, weight, {0, 0}, sigma);
  constexpr double kFar = 1e-3;
  cv::Mat1f filled = (near + kFar * cv::mean(medians, known > 0)[0]) / (weight + kFar);
  medians.copyTo(filled, known > 0);
  return without_veins(filled, static_cast<int>(0.1F * fingers.front()->width) * 2 + 1);
}

double rounded(double value) { return std::round(value * 1000) / 1000; }

// The bound of a uniform spread that holds most of the values.
double spread(const std::vector<double>& values, double least, double most) {
  return rounded(std::clamp(quantile(values, 0.9) - quantile(values, 0.1), least, most));
}

}  // namespace

MeasuredRig measure_rig(const std::vector<LyingFinger>& all) {
  const Fingers fingers = of_usual_kind(all);
  const bool stands = upright(*fingers.front());
  const Size size = capture_size(*fingers.front());
  std::vector<double> tilts;
  std::vector<double> xs;
  std::vector<double> ys;
  std::vector<double> scales;
  std::size_t reversed = 0;
  for (const LyingFinger* finger : fingers) {
    const Point axis = finger->distal_joint - finger->proximal_joint;
    const Point middle = finger->to_capture(mix(finger->proximal_joint, finger->distal_joint, 0.5F));
    tilts.push_back(-std::atan2(axis.y, axis.x) / radians(1));
    xs.push_back(middle.x / size.width);
    ys.push_back(middle.y / size.height);
    scales.push_back(kPixelsPerLength / scale_to_synthetic(*finger));
    if (stands ? finger->to_capture.yx > 0 : finger->to_capture.xx < 0) ++reversed;
  }
  // One finger can mislead the finder, so it takes three in four to turn the tip left or down.
  const double direction = (stands ? 90 : 0) + (4 * reversed >= 3 * fingers.size() ? 180 : 0);
  const auto [least_zoom, most_zoom] = topology::Camera::kZoomRange;
  const double zoom =
      quantile(scales, 0.5) * topology::Camera::kCrossingView / (stands ? size.height : size.width);
  return {rounded(std::remainder(direction + quantile(tilts, 0.5), 360)),
          rounded(std::clamp(zoom, least_zoom, most_zoom)),
          rounded(std::clamp(quantile(xs, 0.5), 0.0, 1.0)),
          rounded(std::clamp(quantile(ys, 0.5), 0.0, 1.0)),
          spread(tilts, 2, 15),
          spread(xs, 0.02, 0.08),
          spread(ys, 0.02, 0.08),
          std::make_shared<const Grey>(backdrop_of(fingers))};
}

}  // namespace vein::render
