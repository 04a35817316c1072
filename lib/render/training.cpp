#include "render/training.h"

#include <nlohmann/json.hpp>

#include "base/checksum.h"
#include "base/threads.h"
#include "dataset/png.h"
#include "dataset/sheet.h"
#include "network/checkpoint.h"
#include "network/threads.h"
#include "render/generator.h"
#include "render/range_fit.h"
#include "render/renderer.h"
#include "render/rig_fit.h"

namespace vein::render {
namespace {

using nlohmann::json;

constexpr TensorFormat kCheckpointFormat{"gst-vein-renderer-checkpoint", 1, "vein train renderer"};

// All that the result depends on. It names no file, because it is stored in the model.
json describe_run(TrainingSettings settings, const std::vector<capture::LyingFinger>& fingers,
                  const std::optional<Model>& start) {
  json run = settings_of(settings.properties());
  std::uint32_t captures = 0;
  for (const capture::LyingFinger& finger : fingers) captures = checksum(bytes_of(finger.picture), captures);
  run["captures"] = fingers.size();
  run["captures-crc32"] = captures;
  if (start) {
    Model unrecorded = *start;
    unrecorded.seen = {};
    run["from-crc32"] = checksum(encode_model(unrecorded));
  }
  return run;
}

// Each row has a capture, the generator's input for a finger that lies as that one does, and its output.
Grey sample_sheet(const Model& model, const std::vector<capture::LyingFinger>& fingers) {
  constexpr int kRows = 4;
  const Renderer plain(std::nullopt);
  const Renderer renderer(model);
  std::vector<Grey> pictures;
  for (int row = 0; row < kRows; ++row) {
    const capture::LyingFinger& real = fingers[row * fingers.size() / kRows];
    const Sample sample =
        frame_of({.key = {kReservedSeed, row}, .origin = Origin::synthetic},
                 std::make_shared<topology::PosedFinger>(posed_like(real, 1, row)), real.picture.size())
            .sample;
    pictures.emplace_back(real.picture.view());
    for (const Renderer* one : {&plain, &renderer})
      pictures.push_back(drawn(one->render(sample, {})).picture);
  }
  const Size first = pictures.front().size();
  return dataset::tile(pictures, 3, {480, std::clamp(480 * first.height / first.width, 16, 960)});
}

Losses learn_step(Gan& gan, const TrainingSettings& settings,
                  const std::vector<capture::LyingFinger>& fingers, const ValueRanges& ranges, int step) {
  std::vector<Example> synthetic;
  std::vector<Example> real;
  for (int i = 0; i < settings.batch; ++i) {
    Random random = Random(settings.seed).at("examples").at(step).at(i);

    real.push_back(
        real_example(fingers[random.integer(0, static_cast<int>(fingers.size()) - 1)], random.at("real")));
    synthetic.push_back(synthetic_example(real.back().middle, ranges, random.at("synthetic")));
  }
  return gan.learn(synthetic, real, step);
}

}  // namespace

TrainingFiles::TrainingFiles(const fs::path& model_path)
    : model(model_path), sheets(fs::path(model_path) += "-sheets") {}

std::optional<Model> train_renderer(TrainingSettings settings, const Captures& captures,
                                    const std::optional<Model>& start, const TrainingFiles& files,
                                    const TrainingObserver& observer, const Remarks& remarks) {
  check_ranges(settings.properties());
  const std::vector<capture::LyingFinger>& fingers = captures.fingers;
  if (start) settings.size = start->architecture;
  // The first release had no surface generator, and the same command then trained a compact one.
  if (settings.size == Architecture::surface &&
      Checkpoints::run_of_other_release(files.model)["size"] == "compact")
    settings.size = Architecture::compact;
  settings.rate = settings.rate_in_use();
  const LocalThreads threads(threads_for(settings.threads));
  const json run = describe_run(settings, fingers, start);
  Gan gan(settings, start);
  const Checkpoints checkpoints(kCheckpointFormat, files.model, run, Access::owner);
  int done = 0;
  if (const std::optional<Checkpoints::State> state = checkpoints.load(remarks)) {
    gan.restore(state->tensors, Checkpoints::beside(files.model));
    done = state->step;
  }
  const bool on_surface = settings.size == Architecture::surface;
  const auto ranges_with = [&](const std::optional<Model>& model) {
    ValueRanges ranges =
        fit_ranges(fingers, model ? std::make_shared<const SurfaceMaps>(Generator(*model).surface_maps())
                                  : Appearance::unlearnt());
    if (on_surface) fit_background(fingers, ranges);
    return ranges;
  };
  // The generator learns what the fitted ranges leave unexplained.
  const ValueRanges ranges = ranges_with(std::nullopt);
  const auto learn = [&](int step) {
    return observer(step, learn_step(gan, settings, fingers, ranges, step));
  };
  const auto save_sheet = [&](const std::string& name, const Model& model) {
    save_file(files.sheets / name, dataset::encode_png(sample_sheet(model, fingers).view()), Access::owner);
  };
  const auto save = [&](int step) {
    Model model = gan.model();
    model.ranges = ranges;
    save_sheet(fmt::format("step-{:06}.png", step), model);
    checkpoints.save({step, gan.state()});
  };
  // A folder that cannot be written to should fail now, not after the first steps.
  if (done == 0) save(0);
  if (!take_steps(done, settings.steps, settings.save_every, learn, save)) return std::nullopt;
  Model model = gan.model();
  if (!settings.usual_light) model.ranges = on_surface ? ranges_with(model) : ranges;
  save_sheet("final.png", model);
  model.training = run.dump();
  model.seen = start ? start->seen : capture::TrainingHistory();
  model.seen.renderers.add(captures.record);
  if (!settings.look_only) {
    model.rig = measure_rig(fingers);
    save_file(files.sheets / "backdrop.png", dataset::encode_png(model.rig->backdrop->view()), Access::owner);
  }
  save_file(files.model, encode_model(model), Access::owner);
  return model;
}

}  // namespace vein::render
