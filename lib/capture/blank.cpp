#include "capture/blank.h"

#include <opencv2/imgproc.hpp>

#include "base/quantile.h"
#include "image/opencv.h"

namespace vein::capture {
namespace {

constexpr int kRows = 32;

// The picture lying, with kRows rows.
cv::Mat1f thumbnail(GreyView picture) {
  cv::Mat1f levels = picture.height > picture.width ? cv::Mat(as_mat(picture).t()) : as_mat(picture);
  cv::resize(levels, levels, {std::min(levels.cols * kRows / levels.rows, 8 * kRows), kRows}, 0, 0,
             cv::INTER_AREA);
  return levels;
}

double median_size(const cv::Mat1f& values) { return quantile(cv::Mat1f(cv::abs(values)), 0.5); }

cv::Mat1f blurred(const cv::Mat1f& levels, double sigma) {
  cv::Mat1f result;
  cv::GaussianBlur(levels, result, {0, 0}, sigma, sigma, cv::BORDER_REPLICATE);
  return result;
}

bool is_tiny(Size size) { return std::min(size.width, size.height) < 8; }

// Whether a thumbnail has shading at the scale of veins, beyond what its grain explains.
bool has_texture(const cv::Mat1f& levels) {
  // Taking out the smooth part three times over leaves nothing of a lamp's glow, except near the border.
  const cv::Mat1f near = blurred(levels, 1);
  cv::Mat1f band = near.clone();
  for (int i = 0; i < 3; ++i) band -= blurred(band, 3);
  const cv::Rect inner(kRows / 4, kRows / 4, std::max(levels.cols - kRows / 2, 1), kRows / 2);
  const double shading = median_size(band(inner));
  const double grain = median_size(cv::Mat1f(levels - near)(inner));
  // White noise alone gives a quarter, and the grainiest of our real captures over a half.
  return shading > 0.45 * grain && shading > 0.001 * cv::mean(levels)[0] + 0.03;
}

}  // namespace

bool is_blank(GreyView roi) {
  const SerialOpenCv serial;
  if (is_tiny(roi.size())) return true;
  // A lamp's beam is the same all along the picture.
  const cv::Mat1f levels = thumbnail(roi);
  cv::Mat1f beam;
  cv::reduce(levels, beam, 1, cv::REDUCE_AVG);
  return !has_texture(levels - cv::repeat(beam, 1, levels.cols) + cv::mean(beam));
}

}  // namespace vein::capture
