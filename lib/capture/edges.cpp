#include "capture/edges.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/opencv.h"

namespace vein::capture {
namespace {

// Edges are traced on a copy whose longer side has this many pixels, then refined on the frame itself.
constexpr int kWorkingSide = 160;
constexpr int kStepReach = 2;
// In units of the root of the brightness, from 0 to 1.
constexpr float kWeakestEdge = 0.045F;
constexpr float kBendCost = 0.025F;

struct Trace {
  std::vector<int> rows;
  std::vector<float> strength;
};

// The path of greatest total `step` that crosses all columns within `rows`, by dynamic programming.
Trace trace(const cv::Mat1f& step, cv::Range rows) {
  cv::Mat1f best = step.rowRange(rows).t();
  cv::Mat1i from(best.size(), 0);
  for (int x = 1; x < best.rows; ++x) {
    for (int y = 0; y < best.cols; ++y) {
      float most = best(x - 1, y);
      from(x, y) = y;
      for (const int other : {std::max(y - 1, 0), std::min(y + 1, best.cols - 1)}) {
        if (best(x - 1, other) - kBendCost <= most) continue;
        most = best(x - 1, other) - kBendCost;
        from(x, y) = other;
      }
      best(x, y) += most;
    }
  }
  const float* const last = best[best.rows - 1];
  int y = static_cast<int>(std::max_element(last, last + best.cols) - last);
  Trace path{std::vector<int>(best.rows), std::vector<float>(best.rows)};
  for (int x = best.rows - 1; x >= 0; y = from(x--, y)) {
    path.rows[x] = rows.start + y;
    path.strength[x] = step(rows.start + y, x);
  }
  return path;
}

// A lying finger in the working copy.
struct Candidate {
  Trace top, bottom;
  cv::Range columns{0, 0};
  float score = 0;
  bool upright = false;
  bool bright = true;
};

// The longest stretch of columns in which both edges show and lie apart, short gaps allowed.
void keep_longest_stretch(Candidate& found, int height) {
  const int count = static_cast<int>(found.top.rows.size());
  int start = 0;
  int last_good = -count;
  float score = 0;
  for (int x = 0; x < count; ++x) {
    const float weaker = std::min(found.top.strength[x], found.bottom.strength[x]);
    if (weaker < kWeakestEdge || found.bottom.rows[x] - found.top.rows[x] < height / 8) continue;
    if (x - last_good > count / 8) {
      start = x;
      score = 0;
    }
    last_good = x;
    score += weaker;
    if (score <= found.score) continue;
    found.score = score;
    found.columns = {start, x + 1};
  }
}

// `image` shows the finger brighter than its background.
Candidate find_lying(const cv::Mat1f& image) {
  cv::Mat1f step;
  const cv::Mat1f kernel = (cv::Mat1f(2 * kStepReach + 1, 1) << -0.4F, -0.6F, 0.0F, 0.6F, 0.4F);
  cv::filter2D(image, step, CV_32F, kernel, {-1, -1}, 0, cv::BORDER_REPLICATE);

  cv::Mat1f profile;
  cv::reduce(image, profile, 1, cv::REDUCE_AVG);
  cv::GaussianBlur(profile, profile, {1, 0}, 0.1, image.rows / 8.0, cv::BORDER_CONSTANT);
  cv::Point brightest;
  cv::minMaxLoc(profile, nullptr, nullptr, nullptr, &brightest);
  const int middle = std::clamp(brightest.y, image.rows / 4, 3 * image.rows / 4);

  Candidate found{trace(step, {0, middle}), trace(-step, {middle, image.rows})};
  keep_longest_stretch(found, image.rows);
  return found;
}

// The edge on the frame's own pixels, between them: the centre of the steepest rise near `guess`.
float refine(const cv::Mat1b& lying, int x, float guess, int reach, float sign) {
  float moment = 0;
  float total = 0;
  const int near = static_cast<int>(std::lround(guess));
  for (int y = std::max(near - reach, 1); y <= std::min(near + reach, lying.rows - 2); ++y) {
    const float weight = square(std::max(sign * static_cast<float>(lying(y + 1, x) - lying(y - 1, x)), 0.0F));
    moment += weight * static_cast<float>(y);
    total += weight;
  }
  return total > 0 ? moment / total : guess;
}

Band band_of(const Candidate& found, const cv::Mat1b& lying, cv::Size working) {
  const float along = static_cast<float>(lying.cols) / static_cast<float>(working.width);
  const float across = static_cast<float>(lying.rows) / static_cast<float>(working.height);
  const int first = static_cast<int>(static_cast<float>(found.columns.start) * along);
  const int end =
      std::min(static_cast<int>(std::lround(static_cast<float>(found.columns.end) * along)), lying.cols);
  const auto edge = [&](const Trace& path, float sign) {
    cv::Mat1f rows(1, end - first);
    for (int x = first; x < end; ++x) {
      const int row = path.rows[std::min(static_cast<int>(static_cast<float>(x) / along), working.width - 1)];
      rows(x - first) = refine(lying, x, (static_cast<float>(row) + 0.5F) * across - 0.5F,
                               static_cast<int>(std::ceil(kStepReach * across)), found.bright ? sign : -sign);
    }
    cv::GaussianBlur(rows, rows, {0, 1}, along, 0.1, cv::BORDER_REPLICATE);
    return rows;
  };
  const cv::Mat1f top = edge(found.top, 1);
  const cv::Mat1f bottom = edge(found.bottom, -1);
  Band band{found.upright, std::vector<float>(lying.cols), std::vector<float>(lying.cols)};
  for (int x = first; x < end; ++x) {
    band.centre[x] = 0.5F * (top(x - first) + bottom(x - first));
    band.half_width[x] = std::max(0.5F * (bottom(x - first) - top(x - first)), 0.5F);
  }
  return band;
}

// A finger is longer than it is wide, and unlike a gap in the rig it reaches the middle of the frame.
bool finger_shaped(const Candidate& found, cv::Size working) {
  const int columns = found.columns.size();
  int area = 0;
  for (int x = found.columns.start; x < found.columns.end; ++x)
    area += found.bottom.rows[x] - found.top.rows[x];
  const int x = (found.columns.start + found.columns.end) / 2;
  const bool central =
      found.top.rows[x] < 0.6 * working.height && found.bottom.rows[x] > 0.4 * working.height;
  return central && columns >= 0.4 * working.width && area < columns * columns &&
         found.score > 2 * kWeakestEdge * static_cast<float>(columns);
}

}  // namespace

std::optional<Band> find_edges(GreyView frame) {
  const cv::Mat1b pixels = as_mat(frame);
  const double shrink =
      std::min(1.0, static_cast<double>(kWorkingSide) / std::max(frame.width, frame.height));
  const cv::Size size(cvRound(frame.width * shrink), cvRound(frame.height * shrink));
  if (std::min(size.width, size.height) < 16) return std::nullopt;

  cv::Mat small;
  cv::resize(pixels, small, size, 0, 0, cv::INTER_AREA);
  double brightest = 0;
  cv::minMaxLoc(small, nullptr, &brightest);
  // The root lifts the edge of a dim finger; the floor keeps the noise of an empty frame from being lifted
  // too.
  cv::Mat1f image;
  small.convertTo(image, CV_32F, 1.0 / std::max(brightest, 64.0));
  cv::sqrt(image, image);

  Candidate best;
  for (const bool upright : {false, true}) {
    // Opening removes thin bright lines: parts of the rig, and glints.
    cv::Mat1f lying;
    cv::morphologyEx(upright ? cv::Mat1f(image.t()) : image, lying, cv::MORPH_OPEN, cv::Mat1b(5, 1, 1));
    for (const bool bright : {true, false}) {
      Candidate found = find_lying(bright ? lying : cv::Mat1f(1 - lying));
      found.upright = upright;
      found.bright = bright;
      if (found.score > best.score && finger_shaped(found, lying.size())) best = std::move(found);
    }
  }
  if (best.score == 0) return std::nullopt;
  return best.upright ? band_of(best, pixels.t(), {size.height, size.width}) : band_of(best, pixels, size);
}

}  // namespace vein::capture
