#include "render/training.h"

#include <zlib-ng.h>

#include <nlohmann/json.hpp>

#include "core/cores.h"
#include "core/error.h"
#include "dataset/png.h"
#include "dataset/sheet.h"
#include "render/renderer.h"
#include "render/threads.h"

namespace vein::render {
namespace {

using nlohmann::json;

constexpr std::string_view kCheckpointFormat = "gst-vein-renderer-checkpoint";
constexpr int kCheckpointVersion = 1;
constexpr std::uintmax_t kLargestCheckpoint = std::uintmax_t{1} << 30U;

// All that the result depends on. It names no file, because it is stored in the model.
json describe_run(TrainingSettings settings, const std::vector<capture::FoundFinger>& fingers,
                  const std::optional<Model>& start) {
  json run = settings_of(settings.properties());
  std::uint32_t checksum = 0;
  for (const capture::FoundFinger& finger : fingers) {
    checksum = zng_crc32_z(checksum, finger.picture.elements().data(), finger.picture.elements().size());
  }
  run["captures"] = fingers.size();
  run["captures-crc32"] = checksum;
  if (start) {
    const std::string bytes = encode_model(*start);
    run["from-crc32"] = zng_crc32_z(0, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }
  return run;
}

// Returns the number of steps done.
int resume(Gan& gan, const json& run, const TrainingFiles& files) {
  const std::string name = files.checkpoint.string();
  if (!fs::exists(files.checkpoint)) {
    if (!fs::exists(files.model)) return 0;
    throw Error(Error::Kind::write, "{} already exists. Choose another name for the model, or delete it",
                files.model.string());
  }
  TensorFile file = decode_safetensors(read_file(files.checkpoint, kLargestCheckpoint), name);
  check_format(file, kCheckpointFormat, kCheckpointVersion, name);
  const json step = json::parse(file.metadata["step"], nullptr, false);
  const json stored = json::parse(file.metadata["training"], nullptr, false);
  if (!step.is_number_unsigned() || !stored.is_object()) {
    throw Error(Error::Kind::read, "{} is damaged. Delete it to start again", name);
  }
  if (const std::string differences = describe_differences(stored, run); !differences.empty()) {
    throw Error(Error::Kind::settings,
                "{} is from another run: {}. Repeat that run's command, or choose another name for the model "
                "(--from goes on from a finished one)",
                name, differences);
  }
  gan.restore(file.tensors, name);
  return step;
}

// The same fingers on every sheet: the input on the left and the output on the right. It shows no real
// capture.
Grey sample_sheet(const Model& model) {
  const Renderer renderer(model);
  std::vector<Grey> pictures;
  for (int identity = 0; identity < 4; ++identity) {
    const Key key{kReservedSeed, identity};
    const Frame maps =
        topology::show(std::make_shared<topology::Finger>(topology::grow({}, key)), {}, key, {600, 300});
    pictures.push_back(closed_form_of(maps.sample, {}).picture());
    pictures.push_back(renderer.render(maps.sample, {}).picture);
  }
  return dataset::tile(pictures, 2, pictures.front().size());
}

void save_checkpoint(const Gan& gan, const json& run, int step, const TrainingFiles& files) {
  save_file(files.checkpoint, encode_safetensors({{{"format", std::string(kCheckpointFormat)},
                                                   {"format_version", std::to_string(kCheckpointVersion)},
                                                   {"step", std::to_string(step)},
                                                   {"training", run.dump()}},
                                                  gan.state()}));
  save_file(files.sheets / fmt::format("step-{:06}.png", step),
            dataset::encode_png(sample_sheet(gan.model()).view()));
}

Losses learn_step(Gan& gan, const TrainingSettings& settings,
                  const std::vector<capture::FoundFinger>& fingers, int step) {
  std::vector<Example> synthetic;
  std::vector<Example> real;
  for (int i = 0; i < settings.batch; ++i) {
    Random random = Random(settings.seed).at("examples").at(step).at(i);
    synthetic.push_back(synthetic_example(random.at("synthetic")));
    real.push_back(
        real_example(fingers[random.integer(0, static_cast<int>(fingers.size()) - 1)], random.at("real")));
  }
  return gan.learn(synthetic, real, step);
}

}  // namespace

TrainingFiles::TrainingFiles(const fs::path& model_path)
    : model(model_path),
      checkpoint(fs::path(model_path) += ".checkpoint"),
      sheets(fs::path(model_path) += "-sheets") {}

bool train_renderer(TrainingSettings settings, const std::vector<capture::FoundFinger>& fingers,
                    const std::optional<Model>& start, const TrainingFiles& files,
                    const TrainingObserver& observer) {
  check_ranges(settings.properties());
  if (start) settings.size = start->architecture;
  settings.rate = settings.rate_in_use();
  const LocalThreads threads(threads_for(settings.threads));
  const json run = describe_run(settings, fingers, start);
  Gan gan(settings, start);
  int step = resume(gan, run, files);
  make_folders(files.sheets);
  // A folder that cannot be written to should fail now, not after the first steps.
  if (step == 0) save_checkpoint(gan, run, step, files);

  while (step < settings.steps) {
    ++step;
    const bool go_on = observer(step, learn_step(gan, settings, fingers, step));
    if (!go_on || step % settings.save_every == 0 || step == settings.steps)
      save_checkpoint(gan, run, step, files);
    if (!go_on && step < settings.steps) return false;
  }
  Model model = gan.model();
  model.training = run.dump();
  save_file(files.model, encode_model(model));
  return true;
}

}  // namespace vein::render
