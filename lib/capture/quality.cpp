#include "capture/quality.h"

#include <opencv2/imgproc.hpp>

#include "base/quantile.h"
#include "capture/finder.h"
#include "image/opencv.h"

namespace vein::capture {
namespace {

constexpr int kThumbnailSide = 160;
constexpr int kCrossings = 32;
constexpr int kWhite = 250;

// A line of pixels across the finger, averaged with its neighbours against the grain.
class Crossing {
 public:
  Crossing(GreyView frame, const Band& band, int along)
      : centre_(band.centre[along]), half_width_(band.half_width[along]) {
    const int last = static_cast<int>(band.centre.size()) - 1;
    levels_.resize(band.upright ? frame.width : frame.height);
    for (int step = -2; step <= 2; ++step) {
      const int line = limit(along + step, 0, last);
      for (int i = 0; i < std::ssize(levels_); ++i)
        levels_[i] += 0.2F * static_cast<float>(band.upright ? frame(i, line) : frame(line, i));
    }
  }

  // From -1 at one edge to 1 at the other.
  std::span<const float> between(float from, float to) const {
    const auto place = [this](float across) {
      return limit(cvRound(centre_ + across * half_width_), 0, static_cast<int>(levels_.size()) - 1);
    };
    return {&levels_[place(from)], &levels_[place(to)] + 1};
  }

  // An edge's height over its steepest slope, in pixels.
  float rise(float side) const {
    const std::span<const float> levels = between(side - 0.16F, side + 0.16F);
    float steepest = 0;
    for (std::size_t i = 2; i < levels.size(); ++i)
      steepest = std::max(steepest, 0.5F * std::abs(levels[i] - levels[i - 2]));
    const auto [low, high] = std::ranges::minmax(levels);
    return high - low > 8 ? (high - low) / steepest : half_width_;
  }

 private:
  float centre_;
  float half_width_;
  std::vector<float> levels_;
};

Band shrunk(const Band& band, int factor) {
  Band small{band.upright};
  for (std::size_t line = factor / 2; small.centre.size() < band.centre.size() / factor; line += factor) {
    small.centre.push_back((band.centre[line] + 0.5F) / static_cast<float>(factor) - 0.5F);
    small.half_width.push_back(band.half_width[line] / static_cast<float>(factor));
  }
  return small;
}

}  // namespace

FrameQuality inspect(GreyView frame, const Detection& finger) {
  const SerialOpenCv serial;
  const Band band = band_of(finger, frame.size());
  std::array<std::vector<float>, 2> rises;
  cv::Mat1f inside;
  for (int i = 0; i < kCrossings; ++i) {
    const std::size_t point = (2 * i + 1) * finger.upper.size() / (2 * std::size_t{kCrossings});
    const Point middle = mix(finger.upper[point], finger.lower[point], 0.5F);
    const Crossing crossing(
        frame, band,
        limit(cvRound(band.upright ? middle.y : middle.x), 0, static_cast<int>(band.centre.size()) - 1));
    rises[0].push_back(crossing.rise(-1));
    rises[1].push_back(crossing.rise(1));
    for (const float level : crossing.between(-0.7F, 0.7F)) inside.push_back(level);
  }
  const float percent = 100 / finger.axis.width;

  const int shrink = (std::max(frame.width, frame.height) - 1) / kThumbnailSide + 1;
  cv::Mat small;
  cv::resize(as_mat(frame.part({0, 0, frame.width / shrink * shrink, frame.height / shrink * shrink})), small,
             {frame.width / shrink, frame.height / shrink}, 0, 0, cv::INTER_AREA);
  cv::Mat1f thumbnail = small;
  cv::GaussianBlur(thumbnail, thumbnail, {7, 7}, 1.5);
  std::vector<cv::Point2f> outline;
  for (const Point& point : outline_of(band))
    outline.emplace_back(point.x / static_cast<float>(shrink), point.y / static_cast<float>(shrink));
  const cv::Rect box = cv::boundingRect(outline) & cv::Rect(1, 1, thumbnail.cols - 2, thumbnail.rows - 2);

  return FrameQuality{
      finger.sure(),
      finger.confidence,
      finger.in_place,
      std::min(quantile(rises[0], 0.5), quantile(rises[1], 0.5)) * percent,
      static_cast<float>(cv::mean(inside)[0]),
      static_cast<float>(cv::countNonZero(inside >= kWhite)) / static_cast<float>(inside.rows),
      copy_of<float>(thumbnail),
      shrunk(band, shrink),
      {box.x, box.y, box.br().x, box.br().y},
      percent * static_cast<float>(shrink)};
}

// The shift that best explains the change (Lucas and Kanade), or, where no shift does, the change over the
// slope.
float motion(const FrameQuality& before, const FrameQuality& now) {
  const SerialOpenCv serial;
  if (before.thumbnail.size() != now.thumbnail.size()) return HUGE_VALF;
  const PlaneView a = before.thumbnail.view();
  const PlaneView b = now.thumbnail.view();
  // The lamp or the exposure may change between frames.
  const double gain = cv::sum(as_mat(b.part(now.finger)))[0] / (cv::sum(as_mat(a.part(now.finger)))[0] + 1);
  cv::Matx22d moments = cv::Matx22d::eye();
  cv::Vec2d pull;
  double changes = 0;
  double slopes = 1;
  for (int y = now.finger.top; y < now.finger.bottom; ++y) {
    for (int x = now.finger.left; x < now.finger.right; ++x) {
      const cv::Vec2d slope(0.5 * (b(x + 1, y) - b(x - 1, y)), 0.5 * (b(x, y + 1) - b(x, y - 1)));
      const double change = b(x, y) - gain * a(x, y);
      moments += slope * slope.t();
      pull += slope * change;
      changes += std::abs(change);
      slopes += std::abs(slope[0]) + std::abs(slope[1]);
    }
  }
  return static_cast<float>(std::max(cv::norm(moments.inv() * pull), changes / slopes)) * now.percent;
}

}  // namespace vein::capture
