#include "capture/normalisation.h"

#include <opencv2/imgproc.hpp>

#include "core/depth.h"
#include "core/opencv.h"
#include "core/quantile.h"

namespace vein::capture {
namespace {

Grey stretch(Grey roi) {
  const cv::Mat1b levels = as_mat(roi.view());
  const float black = quantile(levels, 0.005);
  const float white = quantile(levels, 0.995);
  return white > black ? stretched(roi.read(), black, white) : std::move(roi);
}

Grey flatten(const Grey& roi) {
  // Light is what varies more slowly than this share of the finger's width.
  constexpr double kLightSigma = 0.1;
  // Keeps the noise of the darkest parts, and of a blank ROI, from being scaled up without limit.
  constexpr float kDarkOffset = 8;
  constexpr float kLeastDeviation = 0.002F;
  // White lies this many median deviations above mid-grey.
  constexpr float kRange = 5.25F;

  cv::Mat1f logs = as_mat(roi.view());
  cv::log(logs + kDarkOffset, logs);
  // Repeating the sides follows the bright rim. Repeating the ends would spread a sensor's dead columns.
  cv::Mat1f light;
  const double sigma = kLightSigma * roi.height();
  cv::GaussianBlur(logs, light, {0, 1}, sigma, sigma, cv::BORDER_REFLECT);
  cv::GaussianBlur(light, light, {1, 0}, sigma, sigma, cv::BORDER_REPLICATE);
  const Plane detail = copy_of<float>(logs - light);
  const cv::Mat1f sizes = cv::abs(as_mat(detail.view()));
  const float deviation = std::max(quantile(sizes, 0.5), kLeastDeviation);
  return stretched(detail.view(), -kRange * deviation, kRange * deviation);
}

}  // namespace

Grey normalised(Grey roi, Normalisation how) {
  if (how == Normalisation::flatten) return flatten(roi);
  return how == Normalisation::stretch ? stretch(std::move(roi)) : std::move(roi);
}

}  // namespace vein::capture
