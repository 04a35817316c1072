#include "capture/tissue.h"

#include <opencv2/imgproc.hpp>

#include "core/opencv.h"

namespace vein::capture {
namespace {

constexpr int kRows = 32;
constexpr double kShortestRoi = 1.75;  // its length over its width

// The picture lying, with kRows rows.
cv::Mat1f thumbnail(GreyView picture) {
  cv::Mat1f levels = picture.height > picture.width ? cv::Mat(as_mat(picture).t()) : as_mat(picture);
  cv::resize(levels, levels, {std::min(levels.cols * kRows / levels.rows, 8 * kRows), kRows}, 0, 0,
             cv::INTER_AREA);
  return levels;
}

double median_size(const cv::Mat1f& values) {
  const cv::Mat1f sizes = cv::abs(values);
  std::vector<float> sorted(sizes.begin(), sizes.end());
  std::ranges::nth_element(sorted, sorted.begin() + std::ssize(sorted) / 2);
  return sorted[sorted.size() / 2];
}

cv::Mat1f blurred(const cv::Mat1f& levels, double sigma) {
  cv::Mat1f result;
  cv::GaussianBlur(levels, result, {0, 0}, sigma, sigma, cv::BORDER_REPLICATE);
  return result;
}

// Whether a picture has shading at the scale of veins, beyond what its grain explains.
bool has_texture(GreyView picture) {
  if (std::min(picture.width, picture.height) < 8) return false;
  const cv::Mat1f levels = thumbnail(picture);
  // The second difference of the band leaves out a lamp's glow, which is close to a parabola.
  const cv::Mat1f near = blurred(levels, 1);
  const cv::Mat1f band = near - blurred(levels, 2.5);
  const double shading = median_size(band - blurred(band, 3));
  // White noise alone gives a fifth of this.
  const double grain = median_size(levels - near);
  return shading > 0.35 * grain && shading > 0.001 * cv::mean(levels)[0] + 0.03;
}

}  // namespace

bool is_empty_slot(GreyView frame, const Band& band) {
  std::vector<cv::Point2f> middle;
  std::vector<float> half_widths;
  for (std::size_t i = 0; i < band.centre.size(); ++i) {
    if (band.half_width[i] == 0) continue;
    middle.emplace_back(i, band.centre[i]);
    half_widths.push_back(band.half_width[i]);
  }
  // The ends may be rounded off.
  const auto inner = std::span(half_widths).subspan(half_widths.size() / 8, 3 * half_widths.size() / 4);
  const auto [least, most] = std::ranges::minmax(inner);
  if (most - least > 0.02F * most + 0.5F) return false;
  const cv::Rect spine = cv::boundingRect(middle);
  const int reach = static_cast<int>(0.7F * least);
  const int centre = spine.y + spine.height / 2;
  const int margin = spine.width / 8;
  Rect inside{spine.x + margin, std::max(centre - reach, 0), spine.br().x - margin, std::min(centre + reach, band.upright ? frame.width : frame.height)};
  if (band.upright) inside = {inside.top, inside.left, inside.bottom, inside.right};
  return !has_texture(frame.part(inside));
}

bool is_all_tissue(GreyView picture) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  if (longer < kShortestRoi * shorter || !has_texture(picture)) return false;
  // Background is black or white, and flat.
  const cv::Mat1f levels = thumbnail(picture);
  cv::Mat1f low;
  cv::Mat1f high;
  cv::erode(levels, low, cv::Mat());
  cv::dilate(levels, high, cv::Mat());
  const double middle = median_size(levels.rowRange(kRows / 3, 2 * kRows / 3));
  const cv::Mat background =
      (high - low < 0.04 * middle + 2) & ((high < 0.45 * middle) | (low > std::min(1.8 * middle, 245.0)));
  const auto lined = [&background](int first_row) { return cv::countNonZero(background.rowRange(first_row, first_row + 2)) > background.cols; };
  return !lined(0) && !lined(kRows - 2);
}

}  // namespace vein::capture
