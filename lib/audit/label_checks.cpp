#include "audit/label_checks.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>
#include <pugixml.hpp>

#include "base/quantile.h"
#include "dataset/annotation.h"
#include "image/opencv.h"

namespace vein::audit {
namespace {

using dataset::kOperatorFlags;

constexpr int kReach = 12;  // pixels over which vein masks are moved
constexpr const char* kUnlabelled = "missing-labels";

// The values of the first four flags.
constexpr std::array<std::array<const char*, 2>, 4> kValues{{{"roll", "roll"},
                                                             {"shift/x_offset", "shift/y_offset"},
                                                             {"rotation/angle", "rotation/angle"},
                                                             {"scale", "scale"}}};

std::string idle_kind(std::size_t flag) {
  return fmt::format("{}-flag-without-value", kOperatorFlags.at(flag).second);
}

// How well the vein mask covers the picture's dark lines, for each shift.
cv::Mat1d match_veins_to(const Grey& picture, const Grey& maps) {
  const SerialOpenCv serial;
  cv::Mat1f light = as_mat(picture.view());
  cv::log(light + 8, light);
  cv::Mat1f wide;
  cv::GaussianBlur(light, wide, {0, 0}, 4);
  cv::GaussianBlur(light, light, {0, 0}, 1.5);
  const auto inside_by = [finger = mask_of(maps, kFinger)](int pixels) {
    cv::Mat1b inside;
    cv::erode(as_mat(finger.view()), inside, cv::Mat1b::ones(2 * pixels + 1, 2 * pixels + 1), {-1, -1}, 1,
              cv::BORDER_CONSTANT, 0);
    return inside;
  };
  cv::Mat1f valleys = wide - light;
  valleys.setTo(0, inside_by(9) == 0);
  // A mask that could slide out of that window would be pulled inwards.
  const Grey mask = mask_of(maps, kVein);
  const cv::Mat1f veins = cv::Mat(as_mat(mask.view()) & inside_by(17));
  cv::copyMakeBorder(valleys, valleys, kReach, kReach, kReach, kReach, cv::BORDER_CONSTANT);
  cv::Mat1f scores;
  cv::matchTemplate(valleys, veins, scores, cv::TM_CCORR);
  // Whole numbers add up to the same in any order.
  return cv::Mat1d(cv::Mat1i(scores));
}

// Whether a joint lies far from the middle of the finger mask. Where the frame or a window cuts the finger,
// nobody can say.
bool joint_is_astray(const Labels& labels) {
  constexpr float kMostOfHalfWidth = 0.3F;
  const Landmarks& marks = labels.landmarks();
  const Band band = labels.band();
  const auto last = static_cast<float>(band.upright ? labels.size().width : labels.size().height) - 1;
  return std::ranges::any_of(std::array{marks.proximal_joint, marks.distal_joint}, [&](Point joint) {
    if (band.upright) std::swap(joint.x, joint.y);
    const auto column = static_cast<std::size_t>(std::lround(joint.x));
    if (column >= band.centre.size() || joint.y < 0 || joint.y > last) return false;
    for (int i = 0, at = static_cast<int>(column); static_cast<float>(i) <= last; ++i) {
      if (((band.upright ? labels.maps()(i, at) : labels.maps()(at, i)) & kHidden) != 0) return false;
    }
    const float centre = band.centre[column];
    const float half = band.half_width[column];
    if (half > 0 && (centre - half < 1 || centre + half > last - 1)) return false;
    return std::abs(joint.y - centre) > kMostOfHalfWidth * half + 1;
  });
}

// An empty rig, or a finger on its way in, may rightly show no vein.
bool lacks_veins(const Labels& labels) {
  const Point off = labels.landmarks().centre() - labels.size().centre();
  return std::abs(off.x) <= labels.size().centre().x && std::abs(off.y) <= labels.size().centre().y &&
         !bounds_of(labels.maps(), kVein);
}

}  // namespace

void LabelChecks::check_annotation(const std::string& xml, Size size, const std::string& where) {
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size());
  const pugi::xml_node image = document.child("annotation").child("image");
  const pugi::xml_node summary = image.child("IntraVar");
  unsigned flags = 0;
  for (std::size_t i = 0; i < kOperatorFlags.size(); ++i) {
    const auto& [flag, name] = kOperatorFlags.at(i);
    const bool set = summary.child(flag).text().as_bool();
    flags |= (set ? 1U : 0U) << i;
    if (i >= kValues.size()) continue;
    const bool moved = std::ranges::any_of(kValues.at(i), [&](const char* path) {
      const double value = summary.first_element_by_path(path).text().as_double();
      return value != 0 && (set || value != 1 || path != std::string_view("scale"));
    });
    if (set && !moved)
      findings_.add(idle_kind(i), fmt::format("Samples whose {} is true though its value is 0", flag), where);
    if (moved && !set) {
      findings_.add(fmt::format("{}-value-without-flag", name),
                    fmt::format("Samples whose {} is false though it has a value", flag), where);
    }
  }
  ++flag_sets_[flags];

  const auto crosses = [box = image.child("bbox")](const char* centre, const char* extent, int side) {
    return std::abs(2 * box.child(centre).text().as_double(0.5 * side) - side) +
               box.child(extent).text().as_double() >
           side + 0.01;
  };
  if (crosses("center_x", "width", size.width) || crosses("center_y", "height", size.height))
    findings_.add("box-outside-frame", "Boxes that cross the frame's edge", where);
}

void LabelChecks::add(const Frame& frame, const std::optional<std::string>& annotation,
                      const std::string& where, bool match_veins) {
  const Sample& sample = frame.sample;
  // The captures in a mix never had labels.
  if (sample.provenance.mixed && sample.origin == Origin::real && !sample.labels) return;
  ++samples_;
  if (annotation && sample.content != Content::roi)
    check_annotation(*annotation, frame.picture.size(), where);
  if (!sample.labels || lacks_veins(*sample.labels)) {
    findings_.add(kUnlabelled, "Samples that lack the annotation or the masks that others have", where);
    return;
  }
  if (joint_is_astray(*sample.labels)) {
    findings_.add("landmarks-off-finger",
                  "Samples with a joint landmark far from the middle of the finger mask", where);
  }
  if (!match_veins || sample.content == Content::maps) return;
  const cv::Mat1d match = match_veins_to(frame.picture, sample.labels->maps());
  vein_match_ = vein_match_.empty() ? match : cv::Mat1d(vein_match_ + match);
}

void LabelChecks::add(const LabelChecks& others) {
  findings_.add(others.findings_);
  samples_ += others.samples_;
  for (const auto& [flags, count] : others.flag_sets_) flag_sets_[flags] += count;
  if (others.vein_match_.empty()) return;
  vein_match_ = vein_match_.empty() ? others.vein_match_ : cv::Mat1d(vein_match_ + others.vein_match_);
}

std::optional<Point> LabelChecks::vein_offset() const {
  if (vein_match_.empty() || cv::countNonZero(vein_match_) == 0) return std::nullopt;
  cv::Point best;
  cv::minMaxLoc(vein_match_, nullptr, nullptr, nullptr, &best);
  // The top of the parabola through the best shift and its neighbours.
  const auto refined = [&](int place, cv::Point step) {
    if (place == 0 || place == 2 * kReach) return static_cast<float>(place - kReach);
    const double before = vein_match_(best - step);
    const double after = vein_match_(best + step);
    return static_cast<float>(
        place - kReach + (before - after) / std::min(2 * (before + after - 2 * vein_match_(best)), -1e-9));
  };
  return Point{refined(best.x, {1, 0}), refined(best.y, {0, 1})};
}

nlohmann::json LabelChecks::measures() const {
  nlohmann::json results{{"labelled", samples_ - findings_.count(kUnlabelled)}};
  if (const std::optional<Point> offset = vein_offset())
    results["vein_offset"] = {{"x", offset->x}, {"y", offset->y}};
  if (flag_sets_.empty()) return results;
  std::array<std::size_t, kOperatorFlags.size() + 1> by_count{};
  std::map<std::string, std::size_t> by_name;
  for (const auto& [flags, count] : flag_sets_) {
    by_count.at(std::popcount(flags)) += count;
    for (std::size_t i = 0; i < kOperatorFlags.size(); ++i)
      by_name[kOperatorFlags.at(i).second] += (flags >> i & 1U) * count;
  }
  results.update({{"samples_by_operator_count", by_count}, {"samples_by_operator", by_name}});
  return results;
}

Findings LabelChecks::findings() const {
  Findings all = findings_;
  if (all.count(kUnlabelled) == samples_) all.remove(kUnlabelled);
  const auto samples_with = [this](unsigned mask, unsigned flags, bool and_others = false) {
    std::size_t total = 0;
    for (const auto& [set, count] : flag_sets_)
      total += (set & mask) == flags && (!and_others || set != flags) ? count : 0;
    return total;
  };
  for (std::size_t i = 0; i < kOperatorFlags.size(); ++i) {
    const unsigned one = 1U << i;
    // A drawn value may round to 0 now and then.
    if (all.count(idle_kind(i)) <= 1 + samples_with(one, one) / 10) all.remove(idle_kind(i));
    for (std::size_t j = i + 1; j < kOperatorFlags.size(); ++j) {
      constexpr std::size_t kBeyondChance = 15;
      const unsigned both = one | 1U << j;
      const std::size_t on = samples_with(both, both, true);
      const std::size_t off = samples_with(both, 0, true);
      if (std::min(on, off) < kBeyondChance ||
          samples_with(both, one, true) + samples_with(both, 1U << j, true) > 0)
        continue;
      all.add_general(
          fmt::format("{}-flag-repeats-{}", kOperatorFlags.at(i).second, kOperatorFlags.at(j).second),
          fmt::format("{} repeats {} in every sample that has another operator", kOperatorFlags.at(i).first,
                      kOperatorFlags.at(j).first));
    }
  }
  // Along the veins a few samples fix the offset poorly, so the shifted masks must also fit clearly better.
  const Point offset = vein_offset().value_or(Point());
  if (length(offset) >= 1.5F && 0.9 * quantile(vein_match_, 1) > vein_match_(kReach, kReach)) {
    all.add_general("vein-masks-misaligned",
                    fmt::format("The drawn veins lie {:.1f} px in x and {:.1f} px in y from their masks",
                                offset.x, offset.y));
  }
  return all;
}

}  // namespace vein::audit
