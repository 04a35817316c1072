#include "capture/likeness.h"

#include <opencv2/imgproc.hpp>

#include "base/quantile.h"
#include "image/opencv.h"

namespace vein::capture {
namespace {

constexpr int kStraightRows = 30;
// Of the finger's half width. Its rim looks the same in every finger.
constexpr float kReach = 0.78F;

// The middle of a finger, straightened, with square pixels.
cv::Mat1f straightened(const Plane& thumbnail, const Band& band, float step) {
  const auto shows = [](float half_width) { return half_width > 0; };
  const auto first = std::ranges::find_if(band.half_width, shows) - band.half_width.begin();
  const auto lines = std::ranges::count_if(band.half_width, shows);
  const int columns = std::max(static_cast<int>(static_cast<float>(lines) / step), 1);
  cv::Mat2f places(kStraightRows, columns);
  for (int x = 0; x < columns; ++x) {
    const float along = static_cast<float>(first) + static_cast<float>(x) * step;
    const auto line = std::min(static_cast<std::size_t>(along), band.centre.size() - 1);
    for (int y = 0; y < kStraightRows; ++y) {
      const float across = band.centre[line] + band.half_width[line] * kReach *
                                                   (2 * static_cast<float>(y) / (kStraightRows - 1) - 1);
      places(y, x) = band.upright ? cv::Vec2f(across, along) : cv::Vec2f(along, across);
    }
  }
  cv::Mat1f levels;
  cv::remap(as_mat(thumbnail.view()), levels, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return levels;
}

// Less the light, and less what runs straight along or across: lamps, joints and the finger's roundness.
cv::Mat1f veins_in(cv::Mat1f levels) {
  cv::log(levels + 4, levels);
  cv::Mat1f light;
  for (int pass = 0; pass < 2; ++pass) {
    cv::GaussianBlur(levels, light, {0, 0}, 2.5, 2.5, cv::BORDER_REPLICATE);
    levels -= light;
  }
  for (const int axis : {0, 1}) {
    cv::reduce(levels, light, axis, cv::REDUCE_AVG);
    levels -= cv::repeat(light, levels.rows / light.rows, levels.cols / light.cols);
  }
  // A speck or a glint must not outweigh the veins.
  const double most = 2 * quantile(cv::Mat1f(cv::abs(levels)), 0.5) + 1e-5;
  return cv::min(cv::max(levels / most, -1), 1);
}

// The best match of the middle of either within the other.
float best_correlation(const cv::Mat1f& one, const cv::Mat1f& other) {
  constexpr int kRoll = 3;  // rows
  const int margin = std::min(one.cols, other.cols) / 6;
  const auto& [shorter, longer] = one.cols <= other.cols ? std::tie(one, other) : std::tie(other, one);
  cv::Mat1f scores;
  cv::matchTemplate(longer, shorter({margin, kRoll, shorter.cols - 2 * margin, kStraightRows - 2 * kRoll}),
                    scores, cv::TM_CCORR_NORMED);
  return *std::ranges::max_element(scores);
}

}  // namespace

float likeness(const FrameQuality& before, const FrameQuality& now) {
  const SerialOpenCv serial;
  if (before.thumbnail.size() != now.thumbnail.size()) return 0;
  const float step = std::max(100 * kReach / (before.percent * kStraightRows), 0.25F);
  const cv::Mat1f known = veins_in(straightened(before.thumbnail, before.band, step));
  // The finger may lie where it did, whatever edges were found in this frame.
  const cv::Mat1f in_place = veins_in(straightened(now.thumbnail, before.band, step));
  const auto unmoved =
      static_cast<float>(known.dot(in_place) / (cv::norm(known) * cv::norm(in_place) + 1e-6));
  if (unmoved >= 0.8F) return unmoved;
  return std::max({unmoved, best_correlation(known, in_place),
                   best_correlation(known, veins_in(straightened(now.thumbnail, now.band, step)))});
}

}  // namespace vein::capture
