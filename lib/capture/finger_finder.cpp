#include "capture/finger_finder.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "capture/edges.h"
#include "core/opencv.h"
#include "core/roi.h"

namespace vein::capture {
namespace {

// The distance between the joints, in finger widths.
constexpr float kJointDistance = 1.25F;
constexpr float kJointDistanceSigma = 0.2F;

float mean_width(const Band& band, int first, int end) {
  return 2 * std::reduce(band.half_width.begin() + first, band.half_width.begin() + end) /
         static_cast<float>(std::max(end - first, 1));
}

void measure(FoundFinger& finger) {
  const auto shows = [](float half_width) { return half_width > 0; };
  const std::vector<float>& widths = finger.band.half_width;
  finger.first = static_cast<int>(std::ranges::find_if(widths, shows) - widths.begin());
  finger.last = static_cast<int>(widths.rend() - std::ranges::find_if(std::views::reverse(widths), shows)) - 1;
  finger.width = mean_width(finger.band, finger.first, finger.last + 1);
}

// Fingers narrow towards the tip.
void turn_tip_to_the_right(FoundFinger& finger) {
  const int middle = (finger.first + finger.last) / 2;
  if (mean_width(finger.band, finger.first, middle) >= mean_width(finger.band, middle, finger.last + 1))
    return;
  const cv::Mat pixels = as_mat(finger.picture.view());
  cv::flip(pixels, pixels, -1);
  std::ranges::reverse(finger.band.centre);
  std::ranges::reverse(finger.band.half_width);
  for (float& centre : finger.band.centre) centre = static_cast<float>(pixels.rows - 1) - centre;
  measure(finger);
}

// For each column, how many stops brighter the finger's middle is than its surroundings along the axis.
cv::Mat1f glow(const FoundFinger& finger) {
  const cv::Mat pixels = as_mat(finger.picture.view());
  cv::Mat1f profile(1, finger.last - finger.first + 1);
  for (int x = finger.first; x <= finger.last; ++x) {
    const auto row = [&](float across) {
      return std::clamp(cvRound(finger.band.centre[x] + across * finger.band.half_width[x]), 0,
                        pixels.rows - 1);
    };
    const double mean = cv::mean(pixels(cv::Range(row(-0.6F), row(0.6F) + 1), cv::Range(x, x + 1)))[0];
    profile(x - finger.first) = static_cast<float>(std::log2(mean + 8));
  }
  cv::Mat1f near;
  cv::Mat1f far;
  cv::GaussianBlur(profile, near, {0, 1}, 0.07 * finger.width, 0.1, cv::BORDER_REFLECT);
  cv::GaussianBlur(profile, far, {0, 1}, 0.5 * finger.width, 0.1, cv::BORDER_REFLECT);
  return near - far;
}

// Joints let the most light through: take the brightest pair of columns at a likely distance.
void find_joints(FoundFinger& finger) {
  const cv::Mat1f stops = glow(finger);
  const int stride = std::max(stops.cols / 320, 1);
  float best = -HUGE_VALF;
  for (int proximal = 0; proximal < stops.cols; proximal += stride) {
    for (int distal = proximal + stride; distal < stops.cols; distal += stride) {
      const float widths = static_cast<float>(distal - proximal) / finger.width;
      const float score =
          stops(proximal) + stops(distal) - 0.04F * square((widths - kJointDistance) / kJointDistanceSigma);
      if (score <= best) continue;
      best = score;
      const auto on_axis = [&](int i) {
        return Point{static_cast<float>(finger.first + i), finger.band.centre[finger.first + i]};
      };
      finger.proximal_joint = on_axis(proximal);
      finger.distal_joint = on_axis(distal);
    }
  }
}

}  // namespace

std::optional<FoundFinger> find_finger(const Grey& capture) {
  std::optional<Band> band = find_edges(capture.view());
  if (!band) return std::nullopt;

  FoundFinger finger{};
  finger.band = std::move(*band);
  cv::Mat lying = as_mat(capture.view());
  if (std::exchange(finger.band.upright, false)) {
    // A quarter turn anticlockwise: rows become columns, and columns become rows from the bottom up.
    cv::rotate(as_mat(capture.view()), lying = cv::Mat(), cv::ROTATE_90_COUNTERCLOCKWISE);
    for (float& centre : finger.band.centre) centre = static_cast<float>(lying.rows - 1) - centre;
  }
  finger.picture = copy_of<std::uint8_t>(lying);
  measure(finger);
  turn_tip_to_the_right(finger);
  find_joints(finger);

  std::vector<Point> edges;
  for (int x = finger.first; x <= finger.last; ++x) {
    for (const float side : {-1.0F, 1.0F}) {
      edges.push_back({static_cast<float>(x), finger.band.centre[x] + side * finger.band.half_width[x]});
    }
  }
  finger.roi = roi_between(finger.proximal_joint, finger.distal_joint, edges);
  return finger;
}

}  // namespace vein::capture
