#include "match/dense_network.h"

#include <opencv2/imgproc.hpp>

#include "base/json_file.h"
#include "capture/outside.h"
#include "image/opencv.h"
#include "image/resample.h"
#include "sample/roi.h"

namespace vein::match {
namespace {

// Each name ends in how many times its layer is smaller than the input.
constexpr auto kDenseLayers = std::to_array<Layer2d>({
    {.name = "first1", .channels = 16},
    {.name = "down2", .channels = 32, .stride = 2},
    {.name = "down4", .channels = 32, .stride = 2},
    {.name = "wide4", .channels = 32, .plus = "down4"},
    {.name = "up2", .channels = 32, .kernel = 1, .enlarged = true, .plus = "down2"},
    {.name = "last2", .channels = 32},
    {.name = "places", .channels = kFeatures + 1, .kernel = 1, .rectified = false},
});

// The first release's ROIs were this high, in finger widths, on average.
constexpr float kStretchedHeight = 0.89F;

bool is_flat(const cv::Mat& roi) {
  cv::Mat1f blocks;
  cv::resize(cv::Mat1f(roi), blocks, {kFlatBlocks.width, kFlatBlocks.height}, 0, 0, cv::INTER_AREA);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(roi, mean, deviation);
  return cv::norm(blocks - kOutsideLevel, cv::NORM_INF) < kFlatWithin && deviation[0] >= kFlatContrast;
}

}  // namespace

Graph dense_graph() { return {kInputSize, kDenseLayers}; }

Grey dense_input(const Grey& roi, std::optional<float> stretched_from) {
  const SerialOpenCv serial;
  cv::Mat lying = as_mat(roi.view());
  if (lying.rows > lying.cols) cv::rotate(as_mat(roi.view()), lying = cv::Mat(), cv::ROTATE_90_CLOCKWISE);
  Grey usual = resized(copy_of<std::uint8_t>(lying), kRoiSize);
  if (!is_flat(as_mat(usual.view()))) {
    const Grey outside = capture::outside_of(usual);
    cv::morphologyEx(as_mat(outside.view()), as_mat(outside.view()), cv::MORPH_OPEN,
                     cv::Mat1b(kOutsideSide, kOutsideSide, 1));
    usual = capture::normalised_inside(std::move(usual), outside, capture::Normalisation::flatten);
  }
  if (stretched_from) {
    const Affine to_width_scale = Affine::shift(kRoiSize.centre() * -1.0F)
                                      .then({*stretched_from * kStretchedHeight / kRoiLength, 0, 0, 0,
                                             kStretchedHeight / kRoiHeight, 0})
                                      .then(Affine::shift(kRoiSize.centre()));
    cv::warpAffine(as_mat(usual.view()).clone(), as_mat(usual.view()), as_matrix(to_width_scale),
                   {kRoiSize.width, kRoiSize.height}, cv::INTER_LINEAR, cv::BORDER_CONSTANT, kOutsideLevel);
  }
  return resized(usual, kInputSize);
}

void encode_tail(const evaluate::ImpostorTail& tail, TensorFile& file) {
  file.metadata["impostors"] = nlohmann::json{tail.one_in_100, tail.one_in_1000}.dump();
}

evaluate::ImpostorTail decode_tail(const TensorFile& file, const std::string& name) {
  const nlohmann::json scores = parse_json(file.entry("impostors"));
  const auto is_score = [](const nlohmann::json& one) { return one.is_number() && one >= 0 && one <= 1; };
  if (scores.is_array() && scores.size() == 2 && std::ranges::all_of(scores, is_score) &&
      scores[0] <= scores[1])
    return {scores[0], scores[1]};
  throw Error(Error::Kind::read, "{} is damaged: it does not say what impostors score", name);
}

}  // namespace vein::match
