#include "capture/finder.h"

#include <nlohmann/json.hpp>

#include "base/checksum.h"
#include "capture/finder_maps.h"
#include "capture/finder_network.h"
#include "capture/outline_refinement.h"
#include "image/opencv.h"

namespace vein::capture {
namespace {

// Every search that travels with a frame is one of these.
struct OwnSearch : FingerSearch {
  std::uint32_t finder;
};

constexpr std::size_t kRememberedSearches = 8;
constexpr int kMostLooks = 3;
constexpr int kShortestSide = 16;
// Below this, not even an unsure outline is given.
constexpr float kLeastConfidence = 0.02F;

std::uint64_t hash_of(GreyView picture) {
  auto hash = static_cast<std::uint64_t>(picture.width);
  for (int y = 0; y < picture.height; ++y) {
    const std::string_view row(reinterpret_cast<const char*>(picture.row(y)), picture.width);
    hash = hash * 0x9e3779b97f4a7c15 + std::hash<std::string_view>()(row);
  }
  return hash;
}

// Whether a look from one would show about what a look from the other did.
bool agree(const FingerAxis& one, const FingerAxis& other) {
  const Point moved = (other.centre - one.centre) * (1 / one.width);
  return std::abs(dot(moved, one.across())) < 0.06F && std::abs(dot(moved, one.along)) < 0.2F &&
         std::abs(dot(other.along, one.across())) < 0.04F && std::abs(other.width / one.width - 1) < 0.07F;
}

}  // namespace

std::shared_ptr<const Finder> Finder::named(const std::string& name) {
  const auto load = [&name] {
    static std::mutex mutex;
    static std::map<std::uint32_t, std::weak_ptr<const Finder>> loaded;
    const std::string bytes = kFinderFormat.read(name, "finder.safetensors");
    const TensorFile file = decode_safetensors(bytes, name);
    kFinderFormat.check(file, name);
    const std::uint32_t sum = vein::checksum(bytes);
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Finder> finder = loaded[sum].lock();
    if (!finder) loaded[sum] = finder = std::make_shared<const Finder>(file.tensors, name, sum);
    return finder;
  };
  if (name != kShipped) return load();
  static const std::shared_ptr<const Finder> shipped = load();
  return shipped;
}

Finder::Finder(const std::map<std::string, StoredTensor>& weights, const std::string& file,
               std::uint32_t checksum)
    : network_(finder_graph(), weights, file), checksum_(checksum) {}

// Each look is aimed by the one before, so the last sees the same picture wherever the finger lies.
std::optional<Detection> Finder::look_closely(GreyView frame, FingerAxis axis) const {
  for (int looks = 1;; ++looks) {
    const Affine to_close = close_view(axis);
    const FinderMaps close(network_.run(view_of(frame, to_close).view()), to_close);
    std::optional<Edges> edges = close.edges();
    if (!edges) return std::nullopt;
    const FingerAxis before = std::exchange(axis, axis_of(*edges, axis));
    // With the tip always to the right, half a turn of the frame changes nothing either.
    if (looks == 1 && close.verdict(kTipIsRight) < 0.5F) {
      axis.along = axis.along * -1.0F;
      continue;
    }
    if (looks < kMostLooks && !agree(before, axis)) continue;
    if (close.verdict(kIsFinger) < kLeastConfidence) return std::nullopt;
    refine(*edges, frame, axis);
    return close.detection(std::move(*edges), axis);
  }
}

FingerSearch Finder::look(GreyView frame) const {
  const SerialOpenCv serial;
  FingerSearch found{frame.size()};
  if (std::min(frame.width, frame.height) < kShortestSide) return found;
  const Affine to_whole = whole_view(frame.size());
  const FinderMaps whole(network_.run(view_of(frame, to_whole).view()), to_whole);
  found.ready_roi = whole.verdict(kIsRoi);
  if (const std::optional<FingerAxis> axis = whole.presented_finger(frame.size().centre()))
    found.finger = look_closely(frame, *axis);
  return found;
}

Finder::Result Finder::search(GreyView frame) const {
  const std::uint64_t hash = hash_of(frame);
  {
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find(recent_, hash, &std::pair<std::uint64_t, Result>::first);
    if (known != recent_.end()) return known->second;
  }
  Result result = std::make_shared<const OwnSearch>(OwnSearch{look(frame), checksum_});
  const std::scoped_lock lock(mutex_);
  recent_.emplace_front(hash, result);
  if (recent_.size() > kRememberedSearches) recent_.pop_back();
  return result;
}

const FingerSearch& Finder::search(Frame& frame, const Executor& on) const {
  Result& result = frame.sample.search;
  if (!result || static_cast<const OwnSearch&>(*result).finder != checksum_)
    result = frame.picture.on_host([this](const Grey& picture) { return search(picture.view()); }, on);
  return *result;
}

nlohmann::json finder_facts(const std::string& name, const Finder& finder) {
  // The revision stands for the shipped one.
  if (name == kShipped) return nlohmann::json::object();
  return {{"finder-crc32", finder.checksum()}};
}

Band band_of(const Detection& finger, Size frame) {
  const bool upright = finger.upright();
  const auto lines = static_cast<std::size_t>(upright ? frame.height : frame.width);
  Band band{upright, std::vector<float>(lines), std::vector<float>(lines)};
  const auto lying = [upright](std::vector<Point> points) {
    for (Point& point : points) point = upright ? Point{point.y, point.x} : point;
    std::ranges::sort(points, {}, &Point::x);
    return points;
  };
  const std::array edges{lying(finger.upper), lying(finger.lower)};
  // Where a turned finger's end shows one edge alone, the other goes on along the axis.
  const float slope =
      upright ? finger.axis.along.x / finger.axis.along.y : finger.axis.along.y / finger.axis.along.x;
  const auto height = [slope](const std::vector<Point>& edge, float x) {
    const auto next = std::ranges::upper_bound(edge, x, {}, &Point::x);
    if (next != edge.begin() && next != edge.end())
      return mix(next[-1].y, next->y, (x - next[-1].x) / (next->x - next[-1].x));
    const Point end = next == edge.begin() ? edge.front() : edge.back();
    return end.y + slope * (x - end.x);
  };
  // An end that is this near the frame's is taken to reach it.
  const float slack = 0.05F * finger.axis.width;
  const float first = 0.5F * (edges[0].front().x + edges[1].front().x);
  const float last = 0.5F * (edges[0].back().x + edges[1].back().x);
  for (std::size_t line = 0; line < lines; ++line) {
    const auto x = static_cast<float>(line);
    if ((x < first && first > slack) || (x > last && last < static_cast<float>(lines) - slack)) continue;
    band.centre[line] = 0.5F * (height(edges[0], x) + height(edges[1], x));
    band.half_width[line] = std::max(0.5F * std::abs(height(edges[0], x) - height(edges[1], x)), 0.5F);
  }
  return band;
}

std::optional<Band> find_outline(GreyView frame) {
  const Finder::Result found = Finder::named(kShipped)->search(frame);
  return found->sure_finger() != nullptr ? std::optional(band_of(*found->sure_finger(), frame.size()))
                                         : std::nullopt;
}

}  // namespace vein::capture
