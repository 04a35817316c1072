#include "image/perceptual_hash.h"

#include <opencv2/imgproc.hpp>

#include "base/quantile.h"
#include "image/opencv.h"

namespace vein {
namespace {

// Each bit is the sign of one cosine in a square of frequencies, row by row.
constexpr int kFrequencies = 16;
constexpr int kLowestFrequency = 2;

}  // namespace

// Models store these, so a change here needs a new version of their formats.
PerceptualHash perceptual_hash(GreyView picture) {
  const SerialOpenCv serial;
  cv::Mat1f levels;
  cv::resize(cv::Mat1f(as_mat(picture)), levels, {96, 48}, 0, 0, cv::INTER_AREA);
  cv::Mat1f fine;
  cv::Mat1f coarse;
  cv::GaussianBlur(levels, fine, {0, 0}, 1);
  cv::GaussianBlur(levels, coarse, {0, 0}, 3);
  const cv::Mat1f detail = fine - coarse;
  // Clipped, the finger's outline and the rig count for no more than the veins.
  const float most = 1.5F * std::max(quantile(cv::Mat1f(cv::abs(detail)), 0.6), 0.3F);
  cv::Mat1f cosines;
  cv::dct(cv::min(cv::max(detail, -most), most), cosines);
  PerceptualHash hash{};
  for (int bit = 0; bit < kFrequencies * kFrequencies; ++bit) {
    if (cosines(kLowestFrequency + bit / kFrequencies, kLowestFrequency + bit % kFrequencies) > 0)
      hash.at(bit / 64) |= std::uint64_t{1} << (bit % 64);
  }
  return hash;
}

// A cosine changes its sign if the sum of its two frequencies is odd.
PerceptualHash turned_round(PerceptualHash hash) {
  for (std::uint64_t& word : hash) word ^= 0x5555'AAAA'5555'AAAAU;
  return hash;
}

bool is_near_any(const PerceptualHash& hash, std::span<const PerceptualHash> known, int most_bits) {
  if (known.empty()) return false;
  const auto as_rows = [](std::span<const PerceptualHash> hashes) {
    return as_mat(GreyView{reinterpret_cast<const std::uint8_t*>(hashes.data()), sizeof(PerceptualHash),
                           static_cast<int>(hashes.size()), sizeof(PerceptualHash)});
  };
  cv::Mat1i distances;
  cv::batchDistance(as_rows({&hash, 1}), as_rows(known), distances, CV_32S, cv::noArray(), cv::NORM_HAMMING);
  return cv::countNonZero(distances <= most_bits) > 0;
}

}  // namespace vein
