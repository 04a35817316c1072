#include "perturb/icdg.h"

#include "core/error.h"

namespace vein::perturb {
namespace {

Stage stage_for(Stage asked, const Sample& sample) {
  if (sample.content == Content::maps) {
    if (asked == Stage::automatic || asked == Stage::pose) return Stage::pose;
    throw Error(Error::Kind::input,
                "optical operators need an image, and this frame is a vein map: put raganrender before this "
                "icdgperturb, or set stage=pose");
  }
  if (asked != Stage::automatic) return asked;
  return sample.origin == Origin::synthetic ? Stage::optics : Stage::both;
}

}  // namespace

Frame perturb(const Settings& settings, Frame frame) {
  const Stage stage = stage_for(settings.stage, frame.sample);
  const Random random = frame.sample.random(settings.seed);
  std::vector<Operation> history = std::move(frame.sample.history);
  if (stage != Stage::optics) {
    // Recorded even when no operator is drawn, so that a second pose stage draws differently.
    history.push_back({"pose", {}});
    Pose pose(std::move(frame));
    settings.pose.apply(pose, random.at("pose"), history);
    frame = std::move(pose).finish();
  }
  if (stage != Stage::pose) {
    Canvas canvas(frame);
    settings.optics.apply(canvas, random.at("optics"), history);
    frame.picture = settings.sensor.read_out(canvas, random.at(Sensor::kName),
                                             history.emplace_back(Operation{Sensor::kName, {}}));
  }
  frame.sample.history = std::move(history);
  return frame;
}

}  // namespace vein::perturb
