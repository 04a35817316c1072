// FVeinSyn's intra-class diversity generator (eqs 12 to 22).
#pragma once

#include "perturb/blur.h"
#include "perturb/geometric.h"
#include "perturb/operator_group.h"
#include "perturb/photometric.h"

namespace vein::perturb {

enum class Stage { automatic, pose, optics, both };

// `roi` is for real ROIs, which should move only about as far as a detector errs.
enum class MotionPreset { standard, roi };

// Those that `ranges` may name.
const std::vector<DrawnValue>& drawn_values();

struct Settings {
  MotionPreset preset = MotionPreset::standard;
  Stage stage = Stage::automatic;
  std::int64_t seed = 0;
  OperatorGroup<Roll, Scale, Rotate, Shift> pose;
  OperatorGroup<Exposure, Scatter, MotionBlur, OpticalBlur> optics;
  Sensor sensor;
  std::string ranges;

  // Changes the settings that still have the value of the preset before.
  void choose(MotionPreset chosen);

  Properties properties() {
    Choice presets(&preset, {"default", "roi"});
    presets.set = [this](int chosen) { choose(static_cast<MotionPreset>(chosen)); };
    const Properties own{
        {"preset",
         presets,
         {},
         "roi suits real ROIs: both stages, no roll, and motions as small as the finder's errors",
         Role::run},
        {"stage",
         Choice(&stage, {"auto", "pose", "optics", "both"}),
         {},
         "Which operators apply; auto is pose before the renderer, optics after it, and both on a camera "
         "frame"},
        {"seed", &seed, kSeedRange, "Varies the perturbations, and keeps the identities"},
        {"ranges",
         &ranges,
         {},
         "Fix drawn values, or give them ranges, as in roll.angle=20,exposure.stops=-2:0. Their operators "
         "then always apply"},
        {"pose-mean", &pose.mean_count, {0, 1000}, "Poisson mean of the number of pose operators"},
        {"pose-max", &pose.max_count, {0, 16}, "Most pose operators on one sample"},
        {"optics-mean", &optics.mean_count, {0, 1000}, "Poisson mean of the number of optical operators"},
        {"optics-max", &optics.max_count, {0, 16}, "Most optical operators on one sample"},
    };
    return own + pose.properties() + optics.properties() + sensor.properties();
  }

  void check() const {
    pose.check();
    optics.check();
    const ValueRanges checked(ranges, drawn_values());
  }
};

// With no finder, a roll takes the whole of an unlabelled frame for the finger.
Frame perturb(const Settings& settings, Frame frame, const OutlineFinder& find_outline = {},
              const Executor& on = kHost);

}  // namespace vein::perturb
