// Real and generated fingers are measured alike. A regression over the generated ones says how each measure
// depends on each value, and Gauss-Newton steps then bring their means together.
#include "render/range_fit.h"

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "base/quantile.h"
#include "base/subsample.h"
#include "image/opencv.h"
#include "image/pixel_loop.h"
#include "render/closed_form.h"
#include "render/examples.h"

namespace vein::render {
namespace {

using capture::LyingFinger;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Fingers are measured at the scale of the default frame, on a strip from edge to edge.
constexpr Size kStrip{192, 96};
constexpr int kRounds = 5;
constexpr int kDraws = 160;
// Values are fitted in units of their range among random scanners. Each round draws this far to either side.
constexpr double kProbe = 0.2;

struct Fitted {
  const char* name;
  Range bounds;
};

// The veins keep enough contrast to carry the identity, and the skin stays too faint to drown them.
constexpr auto kFitted = std::to_array<Fitted>({{"joint_glow", {-1, 2}},
                                                {"lamp_slope", {-4, 4}},
                                                {"lamp_falloff", {0, 14}},
                                                {"side_tilt", {-1, 1}},
                                                {"end_falloff", {-2, 3}},
                                                {"rim", {-1, 4.5}},
                                                {"rim_width", {0.05, 0.9}},
                                                {"knee", {0, 1}},
                                                {"vein_contrast", {0.25, 2.5}},
                                                {"vein_blur", {0.6, 2.6}},
                                                {"bone_fading", {0, 1}},
                                                {"skin", {0, 1.3}},
                                                {"mottle", {0, 0.25}}});
constexpr int kValues = kFitted.size();

const ScannerValue& value_of(int index) {
  return *std::ranges::find(scanner_values(), std::string_view(kFitted.at(index).name), &ScannerValue::name);
}

double unit_of(int index) { return value_of(index).random.high - value_of(index).random.low; }

struct Measures {
  double level;  // at the finger's centre
  double noise;  // there, in grey levels
  VectorXd rest;
};

// `at` gives the pixel for a column of the real finger's picture, and a place from edge (-1) to edge (1).
Measures measure(const cv::Mat1f& levels, const LyingFinger& real,
                 const std::function<Point(float, float)>& at) {
  const SerialOpenCv serial;
  const auto first = static_cast<float>(real.first);
  const auto span = static_cast<float>(real.last - real.first);
  cv::Mat2f places(kStrip.height, kStrip.width);
  for (int x = 0; x < kStrip.width; ++x) {
    const float column = first + span * (static_cast<float>(x) + 0.5F) / kStrip.width;
    const Point top = at(column, -0.92F);
    const Point bottom = at(column, 0.92F);
    for (int y = 0; y < kStrip.height; ++y) {
      const Point p = mix(top, bottom, static_cast<float>(y) / (kStrip.height - 1));
      places(y, x) = {p.x, p.y};
    }
  }
  cv::Mat1f strip;
  cv::remap(levels, strip, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  const int middle = cvRound((0.5F * (real.proximal_joint.x + real.distal_joint.x) - first) /
                             std::max(span, 1.0F) * kStrip.width);
  const cv::Rect centre(std::clamp(middle - 24, 0, kStrip.width - 48), 28, 48, 40);
  const double level = cv::mean(strip(centre))[0];
  // Second differences along both axes leave little but white noise, six times as strong.
  const cv::Vec2f place = places(kStrip.height / 2, centre.x + centre.width / 2);
  cv::Mat1f patch;
  cv::getRectSubPix(levels, {41, 41}, cv::Point(cvRound(place[0]), cvRound(place[1])), patch);
  cv::Sobel(patch, patch, CV_32F, 2, 2);
  const double noise = cv::norm(patch) / patch.rows / 6;
  cv::log((cv::min(strip, 255) + 4) / (level + 4), strip);

  cv::Mat1f blocks;
  cv::resize(strip, blocks, {8, 12}, 0, 0, cv::INTER_AREA);
  std::vector<double> rest(blocks.begin(), blocks.end());
  // The usual strength of three bands of detail, along and across, in each quarter of the finger's length. A
  // mean would follow the few darkest veins.
  for (const int reach : {1, 3, 8}) {
    cv::Mat1f smooth;
    cv::GaussianBlur(strip, smooth, {0, 0}, 0.4 + 0.5 * reach);
    for (const cv::Point step : {cv::Point(reach, 0), cv::Point(0, reach)}) {
      for (int quarter = 0; quarter < 4; ++quarter) {
        const cv::Rect area(16 + 40 * quarter, 20, 40, 56);
        const cv::Mat1f curvature = cv::abs(smooth(area - step) + smooth(area + step) - 2 * smooth(area));
        const std::vector<float> sizes(curvature.begin(), curvature.end());
        rest.push_back(0.6 * std::log(quantile(sizes, 0.8) + 2e-4));
      }
    }
  }
  return {level, noise, Eigen::Map<VectorXd>(rest.data(), std::ssize(rest))};
}

Size scaled_size(const LyingFinger& real) {
  const auto side = [&](int pixels) {
    return std::clamp(cvRound(static_cast<float>(pixels) * scale_to_synthetic(real)), 1, 4096);
  };
  return {side(real.picture.width()), side(real.picture.height())};
}

Measures measure_real(const LyingFinger& real) {
  const SerialOpenCv serial;
  const Size size = scaled_size(real);
  cv::Mat1f levels;
  cv::resize(cv::Mat1f(as_mat(real.picture.view())), levels, {size.width, size.height}, 0, 0, cv::INTER_AREA);
  return measure(levels, real, [&](float column, float across) {
    const auto x = static_cast<int>(column);
    return Point{column + 0.5F, real.band.centre[x] + across * real.band.half_width[x] + 0.5F} *
               scale_to_synthetic(real) -
           Point{0.5F, 0.5F};
  });
}

Measures measure_generated(const LyingFinger& real, double noise, int identity,
                           const Appearance& appearance) {
  const topology::PosedFinger finger = posed_like(real, scale_to_synthetic(real), identity);
  const Plane clean = ClosedForm(finger, scaled_size(real), appearance).image(255);
  const Plane image = make_image(clean.size(), [levels = clean.view(), sigma = static_cast<float>(noise),
                                                white = Noise(appearance.random)](int x, int y) {
    return levels(x, y) + sigma * white(x, y);
  });
  const Affine to_pixels = finger.to_frame().affine_part();
  const Affine to_finger = to_pixels.inverse();
  return measure(as_mat(image.view()), real, [&](float column, float across) {
    return to_pixels(
        finger.anatomy().at(std::min(to_finger({column * scale_to_synthetic(real), 0}).x, 0.88F), across));
  });
}

// The uniform range with the same 5th and 95th percentiles.
Range range_of(const std::vector<double>& values, double factor, Range limits) {
  const double low = factor * quantile(values, 0.05);
  const double high = factor * quantile(values, 0.95);
  const auto bounded = [&](double value) { return std::clamp(std::round(value), limits.low, limits.high); };
  return {bounded(low - (high - low) / 18), bounded(high + (high - low) / 18)};
}

MatrixXd centred(const MatrixXd& columns) { return columns.colwise() - columns.rowwise().mean(); }

}  // namespace

ValueRanges fit_ranges(const std::vector<LyingFinger>& fingers,
                       const std::shared_ptr<const SurfaceMaps>& learnt) {
  std::vector<const LyingFinger*> chosen;
  chosen.reserve(fingers.size());
  for (const LyingFinger& finger : fingers) chosen.push_back(&finger);
  subsample_evenly(chosen, kDraws);
  std::vector<double> levels;
  std::vector<double> noises;
  MatrixXd real;
  for (const LyingFinger* finger : chosen) {
    const Measures one = measure_real(*finger);
    levels.push_back(one.level);
    noises.push_back(one.noise);
    real.conservativeResize(one.rest.size(), std::ssize(levels));
    real.rightCols(1) = one.rest;
  }

  const Range level_limits =
      std::ranges::find(scanner_values(), &Scanner::level, &ScannerValue::member)->limits;
  ValueRanges ranges;
  ranges.set("level", range_of(levels, 1, level_limits));
  VectorXd low(kValues);
  VectorXd high(kValues);
  VectorXd centre(kValues);
  for (int i = 0; i < kValues; ++i) {
    low(i) = kFitted.at(i).bounds.low / unit_of(i);
    high(i) = kFitted.at(i).bounds.high / unit_of(i);
    centre(i) = 0.5 * (value_of(i).usual.low + value_of(i).usual.high) / unit_of(i);
  }
  VectorXd variance;
  for (int round = 0; round < kRounds; ++round) {
    MatrixXd values(kValues, kDraws);
    MatrixXd generated(real.rows(), kDraws);
    std::vector<double> level_ratios;
    for (int draw = 0; draw < kDraws; ++draw) {
      Random random = Random(round).at(draw);
      Appearance appearance{Scanner().completed(ranges, random.at("scanner")), random.at("light"), learnt};
      for (int i = 0; i < kValues; ++i) {
        values(i, draw) =
            random.uniform(std::max(centre(i) - kProbe, low(i)), std::min(centre(i) + kProbe, high(i)));
        appearance.scanner.*value_of(i).member = static_cast<float>(values(i, draw) * unit_of(i));
      }
      const Measures one = measure_generated(*chosen[draw % chosen.size()], noises[draw % chosen.size()],
                                             round * kDraws + draw, appearance);
      generated.col(draw) = one.rest;
      level_ratios.push_back(appearance.scanner.level / std::max(one.level, 1.0));
    }
    const MatrixXd offsets = centred(values);
    const MatrixXd slopes =
        (offsets * offsets.transpose()).ldlt().solve(offsets * generated.transpose()).transpose();
    // The ridge leaves a value where it is if the measures hardly depend on it.
    const MatrixXd estimator = (slopes.transpose() * slopes + 0.25 * MatrixXd::Identity(kValues, kValues))
                                   .ldlt()
                                   .solve(slopes.transpose());
    const VectorXd wanted =
        values.rowwise().mean() + estimator * (real.rowwise().mean() - generated.rowwise().mean());
    centre =
        (centre + (wanted - centre).cwiseMax(-2 * kProbe).cwiseMin(2 * kProbe)).cwiseMax(low).cwiseMin(high);
    // Fingers differ even on one scanner. Only what real ones differ by beyond that is the scanner's range.
    const auto spread = [&](const MatrixXd& measures) -> VectorXd {
      return (estimator * measures).cwiseAbs2().rowwise().mean();
    };
    variance = spread(centred(real)) - spread(centred(generated) - slopes * offsets);
    ranges.set("level", range_of(levels, quantile(level_ratios, 0.5), level_limits));
  }
  for (int i = 0; i < kValues; ++i) {
    const double half = std::clamp(std::sqrt(3 * std::max(variance(i), 0.0)), 0.05, 0.5);
    const auto bounded = [&](double value) {
      return std::round(1000 * std::clamp(value, low(i), high(i)) * unit_of(i)) / 1000;
    };
    ranges.set(kFitted.at(i).name, {bounded(centre(i) - half), bounded(centre(i) + half)});
  }
  return ranges;
}

void fit_background(const std::vector<LyingFinger>& fingers, ValueRanges& ranges) {
  std::vector<double> medians;
  for (const LyingFinger& finger : fingers) {
    std::vector<std::uint8_t> beside;
    for (int x = finger.first; x <= finger.last; x += 4) {
      for (int y = 0; y < finger.picture.height(); y += 4) {
        if (std::abs(static_cast<float>(y) - finger.band.centre[x]) > 1.2F * finger.band.half_width[x])
          beside.push_back(finger.picture(x, y));
      }
    }
    if (!beside.empty()) medians.push_back(quantile(beside, 0.5));
  }
  if (!medians.empty() && quantile(medians, 0.5) > 2)
    ranges.set("background", range_of(medians, 1, {0, 255}));
}

}  // namespace vein::render
