#include "finder/scenes.h"

#include <opencv2/imgproc.hpp>

#include "base/shipped.h"
#include "capture/normalisation.h"
#include "finder/distractions.h"
#include "image/opencv.h"
#include "image/pixel_loop.h"
#include "image/resample.h"
#include "sample/roi.h"

namespace vein::finder {
namespace {

// Frames are drawn small, so their blur and grain are too.
constexpr const char* kWiderRanges =
    ",finger_width=0.24:0.88,offset_across=-0.17:0.17,offset_along=-0.2:0.2,neighbours=-6:2.999,"
    "neighbour_gap=0:0.6,level=25:215,rim=-1:4,joint_glow=-0.6:1.9,end_falloff=-1.2:2.6,"
    "vein_contrast=0.2:2.2,background=-255:230,rig_parts=-6:16,blur=-2:1.5,grain=0:1.6,window_root=-0.3:0.2,"
    "window_tip=-0.3:0.2";
constexpr float kFramePixels = 36'000;

// Fingers that are seen from the side, bent or swollen differ more than the generator's do.
std::shared_ptr<const topology::Finger> varied_finger(const Key& key, Random random) {
  topology::Finger usual = topology::grow({}, key);
  topology::Anatomy anatomy = usual.anatomy;
  if (random.chance(0.6)) {
    anatomy.root_half_width *= random.between(0.88F, 1.12F);
    anatomy.taper = random.between(0.08F, 0.52F);
    anatomy.bend = random.normal(0.11);
    for (topology::Ripple* ripple : {anatomy.of_centre.data(), anatomy.of_width.data()})
      ripple->height *= random.between(1, 4);
    anatomy.tip_length *= random.between(0.9F, 1.5F);
    anatomy.proximal.bulge = random.between(0, 0.18F);
    anatomy.proximal.skew = random.normal(0.006);
    anatomy.distal.skew = random.normal(0.005);
  }
  return std::make_shared<const topology::Finger>(anatomy, std::move(usual.vessels));
}

bool in_frame(Point point, Size size) {
  const Point offset = point - size.centre();
  return std::abs(offset.x) <= size.centre().x + 0.5F && std::abs(offset.y) <= size.centre().y + 0.5F;
}

template <class Shows>
void keep_shown(ShownFinger& finger, const Shows& shows) {
  constexpr float kStep = 0.003F;
  const auto hidden = [&](float x) { return !shows(finger.to_frame(finger.anatomy.at(x, 0))); };
  while (finger.first < finger.last && hidden(finger.first)) finger.first += kStep;
  while (finger.first < finger.last && hidden(finger.last)) finger.last -= kStep;
}

ShownFinger shown(const topology::PosedFinger& posed, Size size) {
  ShownFinger finger{posed.anatomy(), posed.to_frame().affine_part(), -2, posed.anatomy().length};
  keep_shown(finger, [&](Point point) { return in_frame(point, size) && posed.window().inside(point) > 0; });
  return finger;
}

// What is known of the scene follows its pixels into a frame of another size.
void follow(Scene& scene, const Affine& motion, const cv::Mat& frame) {
  scene.frame = copy_of<std::uint8_t>(frame);
  for (ShownFinger& finger : scene.fingers) {
    finger.to_frame = finger.to_frame.then(motion);
    keep_shown(finger, [&](Point point) { return in_frame(point, scene.frame.size()); });
  }
  scene.look_at = {motion(scene.look_at.centre), motion.step(scene.look_at.along), scene.look_at.width};
}

// As an application may hand a capture on: turned, moved, or padded with a level or with its own edge.
void reframe(Scene& scene, Random random) {
  const cv::Mat old = as_mat(scene.frame.view());
  const float growth = random.chance(0.45) ? 1 : pow2(random.between(0, 2.1F));
  const auto longer = static_cast<float>(std::max(old.cols, old.rows));
  const Size size = growth == 1
                        ? scene.frame.size()
                        : Size{cvRound(longer * growth),
                               std::max(cvRound(longer * growth * random.between(0.5F, 0.9F)), old.rows)};
  const Point room = size.centre() - scene.frame.size().centre();
  const auto placed = [&random](float most) {
    return std::round(most * limit(random.between(-1.4F, 1.4F), -1.0F, 1.0F));
  };
  Point shift = Point{std::floor(room.x), std::floor(room.y)} +
                Point{placed(room.x), placed(room.y)} * (random.chance(0.5) ? 1 : 0);
  const bool turned = random.chance(growth < 1.6F ? 0.55 : 0.1);
  if (growth == 1 && !turned) {
    const float way = random.between(-0.28F, 0.28F);
    shift = random.chance(0.5) ? Point{way * static_cast<float>(size.width), 0}
                               : Point{0, way * static_cast<float>(size.height)};
  }
  const Affine motion = Affine::rotation(turned ? random.symmetric(40) : 0, scene.frame.size().centre())
                            .then(Affine::shift(shift));
  cv::Mat moved;
  cv::warpAffine(old, moved, as_matrix(motion), {size.width, size.height},
                 turned ? cv::INTER_LINEAR : cv::INTER_NEAREST,
                 random.chance(0.2) ? cv::BORDER_REPLICATE : cv::BORDER_CONSTANT,
                 random.chance(0.55) ? 0 : 255 * square(random.between(0, 1)));
  follow(scene, motion, moved);
}

// Some scanners show little but the finger, and it may lie partly outside their frame.
void crop(Scene& scene, Random random) {
  const FingerAxis& axis = scene.look_at;
  const float aside = random.normal(0.17);
  const Point reach{random.between(0.75F, 1.4F), random.between(0.6F, 0.85F)};
  const Point centre = axis.at(random.normal(0.15), aside);
  const Point half =
      (std::abs(axis.along.x) > std::abs(axis.along.y) ? reach : Point{reach.y, reach.x}) * axis.width;
  const cv::Mat old = as_mat(scene.frame.view());
  const cv::Rect kept = cv::Rect(cv::Rect2f(centre.x - half.x, centre.y - half.y, 2 * half.x, 2 * half.y)) &
                        cv::Rect({}, old.size());
  if (std::min(kept.width, kept.height) >= 56)
    follow(scene, Affine::shift({static_cast<float>(-kept.x), static_cast<float>(-kept.y)}), old(kept));
}

// A part of the frame is mirrored beside it, rig and all.
void add_mirrored_neighbour(Scene& scene, Random random) {
  const cv::Mat old = as_mat(scene.frame.view());
  const bool lying = std::abs(scene.look_at.along.x) > std::abs(scene.look_at.along.y);
  const int side = lying ? old.rows : old.cols;
  const int added = cvRound(random.uniform(0.25, 0.95) * side);
  cv::Mat both;
  cv::copyMakeBorder(old, both, 0, lying ? added : 0, 0, lying ? 0 : added, cv::BORDER_REFLECT);
  cv::Mat copy = lying ? both.rowRange(side, side + added) : both.colRange(side, side + added);
  copy *= random.uniform(0.6, 1.25);
  const auto fold = static_cast<float>(2 * side - 1);
  for (ShownFinger finger : std::vector(scene.fingers)) {
    finger.to_frame =
        finger.to_frame.then(lying ? Affine{1, 0, 0, 0, -1, fold} : Affine{-1, 0, fold, 0, 1, 0});
    scene.fingers.push_back(finger);
  }
  follow(scene, {}, both);
}

// As the makers of public sets cut and normalise theirs.
Scene as_ready_roi(const Scene& scene, Random random) {
  const ShownFinger& finger = scene.fingers.front();
  const float from = std::max(finger.first, 0.0F);
  const float to = std::min(finger.last, 0.88F);
  const float first = mix(from, to, random.between(0.01F, 0.28F));
  const float last = mix(to, from, random.between(0.01F, 0.28F));
  const Point start = finger.to_frame(finger.anatomy.at(first, 0));
  const Point end = finger.to_frame(finger.anatomy.at(last, 0));
  const Point half =
      scene.look_at.across() * (finger.anatomy.half_width(last) * finger.to_frame.magnification());
  const Point up = half * -random.between(0.55F, 1.1F);
  const Point down = half * random.between(0.55F, 1.1F);
  Grey roi = cut(scene.frame, {start + up, end + up, end + down, start + down},
                 {random.integer(100, 330), random.integer(50, 140)});
  const View<std::uint8_t> levels = roi.view();
  fill(levels, levels.all(),
       [levels, noise = Noise(random.at("grain")), grain = 4 * square(random.between(0, 1))](int x, int y) {
         return to_grey(static_cast<float>(levels(x, y)) + grain * noise(x, y));
       });
  const int how = random.integer(0, 7);
  if (how == 0) cv::equalizeHist(as_mat(roi.view()), as_mat(roi.view()));
  if (how == 1) cv::createCLAHE(random.uniform(1, 6), {4, 4})->apply(as_mat(roi.view()), as_mat(roi.view()));
  if (how == 2 || how == 3) {
    roi = capture::normalised(std::move(roi),
                              how == 2 ? capture::Normalisation::flatten : capture::Normalisation::stretch);
  }
  // Ours mark what lies outside the finger or the frame.
  const cv::Mat pixels = as_mat(roi.view());
  if (random.chance(0.2)) {
    const int margin = random.integer(1, roi.width() / 6);
    pixels.colRange(0, margin) = kOutsideLevel;
    pixels.colRange(roi.width() - margin, roi.width()) = kOutsideLevel;
  }
  for (int corners = random.integer(-5, 3); corners > 0; --corners) {
    cv::ellipse(pixels, {pixels.cols * random.integer(0, 1), pixels.rows * random.integer(0, 1)},
                {random.integer(2, pixels.cols / 4), random.integer(2, pixels.rows / 10)}, 0, 0, 360,
                kOutsideLevel, cv::FILLED);
  }
  const Point centre = roi.size().centre();
  return {std::move(roi), {}, {centre, {1, 0}, random.between(30, 64)}, Scene::Kind::roi};
}

void change_exposure(Grey& frame, Random random) {
  float gain = pow2(random.chance(0.07) ? random.between(-3.3F, 0) : random.normal(0.3) - 0.1F);
  // A finger that is burnt white must still be noticed, so that its owner can be told.
  if (cv::mean(as_mat(frame.view()) < 25)[0] > 40 ? random.chance(0.2) : random.chance(0.03))
    gain = pow2(random.between(0.8F, 3));
  const float gamma = pow2(random.normal(0.3));
  const float black = random.chance(0.3) ? random.between(-12, 40) : 0;
  cv::Mat1b table(1, 256);
  for (int i = 0; i < table.cols; ++i)
    table(i) = to_grey(black + gain * 255 * std::pow(static_cast<float>(i) / 255, gamma));
  cv::LUT(as_mat(frame.view()), table, as_mat(frame.view()));
  // Light from the side, or a sensor's own shading.
  if (random.chance(0.3)) {
    const View<std::uint8_t> levels = frame.view();
    fill(levels, levels.all(),
         [levels, noise = Noise(random.at("shading")), depth = random.between(0.1F, 0.6F),
          cells = random.between(0.008F, 0.03F)](int x, int y) {
           return to_grey(
               static_cast<float>(levels(x, y)) *
               pow2(depth * noise.smooth(cells * static_cast<float>(x), cells * static_cast<float>(y))));
         });
  }
  if (random.chance(0.12))
    cv::GaussianBlur(as_mat(frame.view()), as_mat(frame.view()), {0, 0}, random.uniform(1, 3));
}

}  // namespace

FingerAxis ShownFinger::axis() const {
  const float from = std::clamp(first, std::min(-0.1F, last - 0.3F), last);
  const auto at = [&](float share) { return mix(from, last, share); };
  const auto point = [&](float share) { return to_frame(anatomy.at(at(share), 0)); };
  const Point way = to_frame(anatomy.at(at(0.8F) + 0.01F, 0)) - point(0.2F);
  return {mix(point(0.2F), point(0.8F), 0.5F), way * (1 / length(way)),
          (anatomy.half_width(at(0.3F)) + anatomy.half_width(at(0.7F))) * to_frame.magnification()};
}

Scenes::Scenes(const std::string& scanner)
    : ranges_(
          scanner_ranges(scanner.starts_with("random") && !fs::exists(scanner)
                             ? std::string(scanner).insert(std::string_view("random").size(), kWiderRanges)
                             : scanner)),
      renderer_(render::load_model(kShipped)) {}

Scene Scenes::on_scanner(Random random, bool empty) const {
  const float aspect = random.chance(0.5) ? random.between(1.25F, 1.55F) : random.between(1, 2.4F);
  const Size size{cvRound(std::sqrt(kFramePixels * aspect)), cvRound(std::sqrt(kFramePixels / aspect))};
  const bool lying = random.chance(0.8);
  ValueRanges ranges = ranges_;
  // Most fingers lie along their frame.
  const double turns = (lying ? 0 : 1) + 2 * random.integer(0, 1);
  ranges.set("quarter_turns", {turns, turns});
  if (empty || random.chance(0.14)) ranges.set("inserted", empty ? Range() : Range{0.45, 1});
  const Key key{kReservedSeed, random.integer(0, 1 << 30)};
  Sample sample = topology::at_rest(varied_finger(key, random.at("anatomy")), {}, key, size, ranges).sample;
  const Affine pose =
      Affine::rotation(random.chance(0.2) ? random.symmetric(45) : random.normal(2), size.centre());
  sample = frame_of(sample, sample.labels.value().scene()->rolled(random.normal(15))->posed(Warp(pose)), size)
               .sample;
  const topology::PosedFinger finger = *topology::PosedFinger::of(sample);
  Scene scene{drawn(renderer_.render(std::move(sample), {})).picture, {shown(finger, size)}};
  for (const topology::PosedFinger& neighbour : finger.neighbours())
    scene.fingers.push_back(shown(neighbour, size));
  scene.look_at = scene.fingers.front().axis();
  if (empty) scene.look_at.centre = size.centre() + scene.look_at.across() * random.normal(0.2 * size.height);
  return scene;
}

Scene Scenes::draw(Random random) const {
  const SerialOpenCv serial;
  const double kind = random.uniform();
  const bool empty = kind < 0.11;
  const bool painted_out = !empty && kind < 0.16;
  const bool ready_roi = kind > 0.89;
  if (!empty && !painted_out && kind < 0.22) {
    auto [frame, suspected] = test_pattern(random.at("pattern"));
    return {std::move(frame), {}, suspected};
  }
  Scene scene = on_scanner(random.at("scanner"), empty);
  const ShownFinger& presented = scene.fingers.front();
  if (ready_roi && std::min(presented.last, 0.88F) - std::max(presented.first, 0.0F) > 0.35F) {
    if (random.chance(0.5)) change_exposure(scene.frame, random.at("exposure"));
    return as_ready_roi(scene, random.at("roi"));
  }
  if (empty && random.chance(0.65)) add_slot(scene.frame, scene.look_at, random.at("slot"));
  if (painted_out) {
    std::vector<Point> outline;
    for (int i = 0; i <= 40; ++i) {
      const float x = mix(-0.8F, presented.anatomy.length, static_cast<float>(std::min(i, 40 - i)) / 20);
      outline.push_back(presented.to_frame(presented.anatomy.at(x, i < 20 ? -1 : 1)));
    }
    paint_out(scene.frame, outline, random.at("paint"));
    scene.fingers.front().first = scene.fingers.front().last;
    scene.kind = Scene::Kind::painted_out;
  }
  if (random.chance(0.45)) add_glints(scene.frame, scene.look_at, random.at("glints"));
  change_exposure(scene.frame, random.at("exposure"));
  if (random.chance(0.3)) crop(scene, random.at("crop"));
  if (random.chance(0.06)) add_mirrored_neighbour(scene, random.at("mirror"));
  if (random.chance(0.4)) reframe(scene, random.at("reframe"));
  return scene;
}

}  // namespace vein::finder
