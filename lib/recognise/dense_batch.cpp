#include "recognise/dense_batch.h"

#include <opencv2/imgproc.hpp>

#include "image/opencv.h"
#include "image/pixel_loop.h"
#include "sample/roi.h"

namespace vein::recognise {
namespace {

using match::kCells;
using match::kInputSize;

// From a picture's pixels to coordinates that run from -1 to 1.
Affine to_unit(Size size) {
  return Affine::shift(size.centre() * -1.0F)
      .then({2 / static_cast<float>(size.width), 0, 0, 0, 2 / static_cast<float>(size.height), 0});
}

// In those coordinates. Both images of a pair have the same `flip`, which makes them another finger's.
Affine jittered(Point flip, double amount, Random random) {
  return {flip.x * std::exp(random.normal(0.03 * amount)),
          0,
          random.normal(0.1 * amount),
          random.normal(0.03 * amount),
          flip.y * std::exp(random.normal(0.02 * amount)),
          random.normal(0.03 * amount)};
}

// With more grain, and with the ends outside the frame as a short view has them.
Plane shown(const Grey& picture, const Affine& motion, double amount, Random random) {
  Plane levels(kInputSize);
  cv::warpAffine(cv::Mat1f(as_mat(picture.view())), as_mat(levels.view()),
                 as_matrix(to_unit(kInputSize).then(motion).then(to_unit(kInputSize).inverse())),
                 {kInputSize.width, kInputSize.height}, cv::INTER_LINEAR, cv::BORDER_CONSTANT, kOutsideLevel);
  const auto margin = [&] {
    return static_cast<int>(std::min(amount, 1.0) * random.symmetric(0.15) * kInputSize.width);
  };
  const int first = margin();
  const int end = kInputSize.width - margin();
  return InputChannels::of(
      make_image(kInputSize, [levels = levels.read(), first, end, noise = Noise(random.at("grain")),
                              grain = random.between(0, 8)](int x, int y) {
        const bool outside = x < first || x >= end || levels(x, y) == kOutsideLevel;
        return outside ? kOutsideLevel : limit(levels(x, y) + grain * noise(x, y), 0.0F, 255.0F);
      }).read());
}

topology::SampleGeometry in_cells(topology::SampleGeometry geometry, const Affine& motion) {
  const Affine to_cells = to_unit(geometry.size).then(motion).then(to_unit(kCells).inverse());
  geometry.after_swirl = geometry.after_swirl.then(to_cells);
  geometry.window.to_rig = to_cells.inverse().then(geometry.window.to_rig);
  geometry.size = kCells;
  return geometry;
}

void follow_places(const topology::SampleGeometry& from, const topology::SampleGeometry& to, std::size_t pair,
                   Random random, DenseBatch& batch) {
  const topology::Correspondence map = topology::correspondence(from, to);
  for (std::size_t i = 0; i < kFollowedPlaces; ++i) {
    const int x = random.integer(2, kCells.width - 3);
    const int y = random.integer(1, kCells.height - 2);
    if (map.valid(x, y) == 0) continue;
    const std::array ends{Point{static_cast<float>(x), static_cast<float>(y)},
                          Point{map.xy.x(x, y), map.xy.y(x, y)}};
    for (std::size_t side = 0; side < 2; ++side) {
      const Point place = to_unit(kCells)(ends.at(side));
      std::ranges::copy(std::array{place.x, place.y},
                        &batch.places[2 * ((2 * pair + side) * kFollowedPlaces + i)]);
    }
    batch.known.push_back(static_cast<std::int64_t>(pair * kFollowedPlaces + i));
  }
}

}  // namespace

DenseBatches::DenseBatches(const TrainingSettings& settings, const Examples& examples)
    : settings_(settings),
      first_(examples),
      pairs_(std::clamp(settings.batch / 2, 2, examples.classes())),
      steps_in_round_(examples.classes() / pairs_) {
  use(examples);
}

std::int64_t DenseBatches::fingers_used() const {
  return std::int64_t{first_.classes()} *
         (first_.endless() ? (settings_.steps - 1) / steps_in_round_ + 1 : 1);
}

void DenseBatches::use(const Examples& examples) {
  images_of_.assign(examples.classes(), {});
  for (int image = 0; const int finger : examples.labels()) images_of_[finger].push_back(image++);
}

std::vector<int> DenseBatches::fingers_of(int step) {
  std::vector<int> fingers;
  if (first_.endless()) {
    if (const int round = (step - 1) / steps_in_round_; std::exchange(round_, round) != round) {
      later_.reset();
      use(later_.emplace(first_.round(round)));
    }
    for (int i = 0; i < pairs_; ++i)
      fingers.push_back(((step - 1) % steps_in_round_ * pairs_ + i) % static_cast<int>(images_of_.size()));
    return fingers;
  }
  for (Random random = Random(settings_.seed).at("fingers").at(step); std::ssize(fingers) < pairs_;) {
    if (const int finger = random.integer(0, first_.classes() - 1); std::ranges::count(fingers, finger) == 0)
      fingers.push_back(finger);
  }
  return fingers;
}

DenseBatch DenseBatches::at(int step) {
  const SerialOpenCv serial;
  const std::vector<int> fingers = fingers_of(step);
  const Examples& examples = later_ ? *later_ : first_;
  DenseBatch batch{.places = std::vector<float>(4 * fingers.size() * kFollowedPlaces)};
  for (std::size_t pair = 0; pair < fingers.size(); ++pair) {
    Random random = Random(settings_.seed).at("examples").at(step).at(pair);
    const std::vector<int>& images = images_of_[fingers[pair]];
    const auto count = static_cast<int>(images.size());
    const int first = random.integer(0, count - 1);
    const std::array chosen{images[first],
                            images[(first + random.integer(1, std::max(count - 1, 1))) % count]};
    const Point flip{random.chance(0.5) ? -1.0F : 1.0F, random.chance(0.5) ? -1.0F : 1.0F};
    const std::array motions{jittered(flip, settings_.jitter, random.at(0)),
                             jittered(flip, settings_.jitter, random.at(1))};
    for (std::size_t side = 0; side < 2; ++side) {
      batch.channels.push_back(shown(*examples.pictures()[chosen.at(side)], motions.at(side),
                                     settings_.jitter, random.at("shown").at(side)));
    }
    const topology::SampleGeometry& a = examples.geometry()[chosen[0]];
    const topology::SampleGeometry& b = examples.geometry()[chosen[1]];
    if (a.size != Size() && b.size != Size() && a.finger_id == b.finger_id)
      follow_places(in_cells(a, motions[0]), in_cells(b, motions[1]), pair, random.at("places"), batch);
  }
  return batch;
}

}  // namespace vein::recognise
