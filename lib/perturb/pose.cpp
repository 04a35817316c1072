#include "perturb/pose.h"

#include "capture/edges.h"
#include "core/resample.h"

namespace vein::perturb {

Pose::Pose(Frame frame) : frame_(std::move(frame)), centre_(size().centre()) {
  const Sample& sample = frame_.sample;
  if (!sample.labels) return;
  centre_ = sample.labels->landmarks().centre();
  if (sample.content == Content::maps) scene_ = sample.labels->scene();
}

Band Pose::band() const {
  if (const auto& labels = frame_.sample.labels) return labels->band();
  const auto find = [](const Grey& picture) { return capture::find_edges(picture.view()); };
  if (std::optional<capture::Edges> found = frame_.picture.on_host(find)) return std::move(found->band);
  const auto [width, height] = size();
  const bool upright = height > width;
  const auto across = static_cast<float>(std::min(width, height));
  return {upright, std::vector(std::max(width, height), 0.5F * (across - 1)),
          std::vector(std::max(width, height), 0.5F * across)};
}

void Pose::roll(double degrees) {
  if (scene_) {
    scene_ = scene_->rolled(degrees);
  } else {
    move(CylinderRoll{std::make_shared<const Band>(band()), degrees});
  }
}

Frame Pose::finish() && {
  Sample& sample = frame_.sample;
  if (scene_ && sample.labels) {
    if (warp_.empty() && scene_ == sample.labels->scene()) return std::move(frame_);
    const bool undrawn = frame_.undrawn();
    const Size same = size();
    Frame moved = frame_of(std::move(sample), scene_->moved(warp_), same);
    return undrawn ? std::move(moved) : drawn(std::move(moved));
  }
  if (warp_.empty()) return std::move(frame_);
  if (sample.labels) sample.labels = sample.labels->warped(warp_, size(), true);
  return {resample(frame_.picture, warp_, size()), std::move(sample)};
}

}  // namespace vein::perturb
