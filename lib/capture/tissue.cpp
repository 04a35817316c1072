#include "capture/tissue.h"

#include <opencv2/imgproc.hpp>

#include "core/opencv.h"
#include "core/quantile.h"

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

double median_size(const cv::Mat1f& values) { return quantile(cv::Mat1f(cv::abs(values)), 0.5); }

cv::Mat1f blurred(const cv::Mat1f& levels, double sigma) {
  cv::Mat1f result;
  cv::GaussianBlur(levels, result, {0, 0}, sigma, sigma, cv::BORDER_REPLICATE);
  return result;
}

// Whether a picture has shading at the scale of veins, beyond what its grain explains.
bool has_texture(GreyView picture) {
  if (std::min(picture.width, picture.height) < 8) return false;
  const cv::Mat1f levels = thumbnail(picture);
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

bool holds_tissue(GreyView frame, const Band& band, bool crisp) {
  // The middle of the band, straightened. Its ends may be rounded off.
  std::vector<int> lines;
  for (int i = 0; i < std::ssize(band.centre); ++i) {
    if (band.half_width[i] > 0) lines.push_back(i);
  }
  const auto inner = std::span(lines).subspan(lines.size() / 8, 3 * lines.size() / 4);
  cv::Mat1f half_widths;
  for (const int line : inner) half_widths.push_back(band.half_width[line]);
  const auto reach = static_cast<int>(0.7 * cv::mean(half_widths)[0]);
  Grey middle({2 * reach + 1, static_cast<int>(inner.size())});
  const int last = (band.upright ? frame.width : frame.height) - 1;
  const std::ptrdiff_t step = band.upright ? 1 : frame.stride;
  for (int y = 0; const int line : inner) {
    const std::uint8_t* const start = band.upright ? frame.row(line) : frame.data + line;
    const int first = static_cast<int>(band.centre[line]) - reach;
    std::uint8_t* const out = middle.view().row(y++);
    for (int x = 0; x <= 2 * reach; ++x) out[x] = start[limit(first + x, 0, last) * step];
  }
  if (has_texture(middle.view())) return true;

  // Too much light, or too much grain, hides the veins. The outline then tells: a rig's edges are straight.
  if (!crisp) return false;
  constexpr int kParts = 6;
  cv::resize(half_widths, half_widths, {1, kParts}, 0, 0, cv::INTER_AREA);
  const float first = half_widths(0);
  const float other = half_widths(kParts - 1);
  float bulge = 0;
  for (int i = 1; i < kParts - 1; ++i) {
    bulge =
        std::max(bulge, std::abs(half_widths(i) - mix(first, other, static_cast<float>(i) / (kParts - 1))));
  }
  return bulge > 0.005F * first + 0.25F;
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
  const auto lined = [&background](int first_row) {
    return cv::countNonZero(background.rowRange(first_row, first_row + 2)) > background.cols;
  };
  return !lined(0) && !lined(kRows - 2);
}

}  // namespace vein::capture
