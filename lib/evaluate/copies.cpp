#include "evaluate/copies.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "image/opencv.h"

namespace vein::evaluate {

namespace {

constexpr int kThumbnailColumns = 48;
constexpr int kThumbnailRows = 24;

// Whether one is the other after a tone curve. The noise of two shots rules that out.
bool differ_in_tone_alone(std::span<const std::uint8_t> one, std::span<const std::uint8_t> other) {
  std::vector<std::pair<int, int>> pairs(one.size());
  for (std::size_t i = 0; i < one.size(); ++i) pairs[i] = {one[i], other[i]};
  std::ranges::sort(pairs);
  return std::ranges::is_sorted(pairs, {}, &std::pair<int, int>::second);
}

cv::Mat1f shrunk(const cv::Mat1f& picture) {
  cv::Mat1f small;
  cv::resize(picture, small, {kThumbnailColumns, kThumbnailRows}, 0, 0, cv::INTER_AREA);
  return small;
}

// The variance of `one` that `other` leaves unexplained, even if it is shifted and stretched a little.
double unexplained_when_moved(const cv::Mat1f& one, const cv::Mat1f& other,
                              const std::array<std::vector<float>, 2>& slopes) {
  cv::Mat1f terms(0, 6);
  cv::Mat1f levels;
  for (int y = 1; y < kThumbnailRows - 1; ++y) {
    for (int x = 1; x < kThumbnailColumns - 1; ++x) {
      const float along = slopes[0][y * kThumbnailColumns + x];
      const float across = slopes[1][y * kThumbnailColumns + x];
      terms.push_back(cv::Mat1f(cv::Matx16f(1, other(y, x), along, across, along * static_cast<float>(x),
                                            across * static_cast<float>(y))));
      levels.push_back(one(y, x));
    }
  }
  cv::Mat1f weights;
  cv::solve(terms, levels, weights, cv::DECOMP_SVD);
  return cv::norm(terms * weights, levels, cv::NORM_L2SQR) / levels.rows;
}

}  // namespace

Thumbnail::Thumbnail(const Frame& frame) : source_(source_checksum(frame)), size_(frame.size()) {
  const SerialOpenCv serial;
  cv::Mat picture = as_mat(frame.picture.view());
  if (size_.height > size_.width) picture = cv::Mat(picture.t());
  for (const int axis : {0, 1}) {
    cv::Mat1f slope;
    cv::Sobel(picture, slope, CV_32F, 1 - axis, axis, 1);
    slopes_.at(axis) = shrunk(slope).reshape(1, 1);
  }
  cv::Mat1f small = shrunk(cv::Mat1f(picture));
  small -= cv::mean(small);
  levels_.assign(small.begin(), small.end());
  variance_ = static_cast<float>(small.dot(small) / static_cast<double>(small.total()));
  cv::Mat1b picked;
  cv::resize(picture, picked, {kThumbnailColumns, kThumbnailRows}, 0, 0, cv::INTER_NEAREST);
  pixels_.assign(picked.begin(), picked.end());
}

bool Thumbnail::is_copy_of(const Thumbnail& other) const {
  const double variance = std::max(variance_, other.variance_);
  if (std::min(variance_, other.variance_) < 1) return false;
  if (source_ == other.source_) return true;
  // In grey levels. A JPEG of quality 50 leaves 0.7 in an ROI, and the nearest two real shots that we
  // have 1.1.
  const double deviation = std::sqrt(variance);
  const double allowed = std::pow(std::clamp(0.8, 0.025 * deviation, 0.1 * deviation), 2);
  const cv::Mat1f own = cv::Mat(levels_).reshape(1, kThumbnailRows);
  cv::Mat1f theirs = cv::Mat(other.levels_, true).reshape(1, kThumbnailRows);
  // The flips go through all four ways in which it can lie.
  for (const int axis : {0, 1, 0, 1}) {
    cv::flip(theirs, theirs, axis);
    const double correlation =
        own.dot(theirs) / (kThumbnailRows * kThumbnailColumns * std::sqrt(variance_ * other.variance_));
    if (correlation < 0.7) continue;
    if (variance * (1 - correlation * correlation) <= allowed) return true;
    // Shots from one camera have one size, and may be a little apart without being copies.
    if (size_ != other.size_ && correlation > 0.95 &&
        unexplained_when_moved(theirs, own, slopes_) * variance / other.variance_ <= allowed)
      return true;
  }
  return size_ == other.size_ &&
         own.dot(theirs) >
             0.7 * kThumbnailRows * kThumbnailColumns * std::sqrt(variance_ * other.variance_) &&
         differ_in_tone_alone(pixels_, other.pixels_);
}

std::optional<std::size_t> CopyFinder::add(Thumbnail image, std::size_t number) {
  constexpr std::size_t kRemembered = 2000;
  for (const auto& [earlier, its_number] : recent_) {
    if (image.is_copy_of(earlier)) return its_number;
  }
  recent_.emplace_back(std::move(image), number);
  if (recent_.size() > kRemembered) recent_.pop_front();
  return std::nullopt;
}

dataset::Reader without_copies(const dataset::Reader& set, int threads, std::vector<std::string>& notes) {
  const std::vector<dataset::Entry>& entries = set.catalogue().entries;
  const std::vector<std::vector<std::size_t>> fingers = set.catalogue().originals();
  std::vector<std::optional<std::size_t>> original_of(entries.size());
  parallel_for(fingers.size(), threads, [&](std::size_t finger) {
    if (fingers[finger].size() < 2) return;
    CopyFinder finder;
    for (const std::size_t number : fingers[finger]) {
      if (const std::optional<Frame> frame = set.read_or_skip(number, [](const std::string&) {}))
        original_of[number] = finder.add(Thumbnail(*frame), number);
    }
  });
  std::set<std::pair<std::int64_t, std::int64_t>> copies;
  std::string example;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!original_of[i]) continue;
    if (copies.empty()) {
      example =
          fmt::format("{}, a copy of {}", as_text(entries[i].file), as_text(entries[*original_of[i]].file));
    }
    copies.emplace(entries[i].key.identity, entries[i].key.index);
  }
  if (copies.empty()) return set;
  const dataset::Reader part = set.only(
      [&](const dataset::Entry& entry) { return !copies.contains({entry.key.identity, entry.key.index}); });
  if (std::ranges::all_of(part.catalogue().originals(),
                          [](const auto& images) { return images.size() < 2; })) {
    throw Error(
        Error::Kind::input,
        "{} has no genuine pair, as each finger's images are copies of one, such as {}. A test needs two "
        "different shots of a finger",
        set.catalogue().name, example);
  }
  notes.push_back(
      fmt::format("{} left out for being copies, such as {}", counted(copies.size(), "image"), example));
  return part;
}

}  // namespace vein::evaluate
