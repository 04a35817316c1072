#include <fmt/format.h>

#include "base/error.h"
#include "commands.h"
#include "interrupt.h"
#include "network/checkpoint.h"
#include "network/heap.h"
#include "network/torch_device.h"
#include "render/captures.h"
#include "render/training.h"
#include "training_progress.h"

namespace vein::cli {
namespace {

struct RendererRequest {
  std::string data;
  std::string output;
  std::string from;
  capture::Input input = capture::Input::automatic;
  render::TrainingSettings settings;
};

void report_skipped(const std::vector<fs::path>& paths, std::string_view why) {
  if (paths.empty()) return;
  fmt::print(stderr, "Skipped {} that {}, such as {}\n", paths.size(), why, paths.front().string());
}

// The file's name is left to the user, who knows how their shell quotes it.
std::string launch_line(const render::Model& model) {
  const render::MeasuredRig& rig = model.rig.value();
  std::map<std::string, std::string> set;
  for (const std::vector<Assignment>& settings : {rig.settings(), model.light_settings()}) {
    for (const auto& [element, property, value] : settings)
      set[element] += fmt::format(" {}={}", property, value);
  }
  return fmt::format(
      "veintopologysrc{0} ! video/x-raw,width={1},height={2} ! icdgperturb{3} ! raganrender model=FILE{4} ! "
      "icdgperturb{3}",
      set["veintopologysrc"], rig.size().width, rig.size().height, set["icdgperturb"], set["raganrender"]);
}

void train(RendererRequest& request) {
  check_ranges(request.settings.properties());
  torch_device(open_device(request.settings.device));
  Checkpoints::check_output(request.output);
  keep_freed_tensors();

  std::optional<render::Model> start;
  if (!request.from.empty()) start = render::load_model(request.from);
  const render::Captures captures =
      render::read_captures(request.data, render::kMostCaptures, request.input, to_standard_error());
  fmt::print(stderr, "Training on {} of the {} images in {}\n", captures.fingers.size(), captures.images,
             request.data);
  report_skipped(captures.unreadable, "cannot be read");
  report_skipped(captures.without_finger, "show no finger");

  const render::TrainingFiles files(request.output);
  catch_interrupts();
  std::optional<render::Model> trained;
  {
    TrainingProgress progress(request.settings.steps, Checkpoints::beside(files.model));
    const auto observe = [&](int step, const render::Losses& loss) {
      progress.show(
          step, fmt::format("(D {:.2f}, G {:.2f}, cycle {:.3f}, identity {:.3f}, shape {:.4f}, joint {:.3f}, "
                            "vein {:.3f})",
                            loss.discriminators, loss.adversarial, loss.cycle, loss.identity, loss.shape,
                            loss.joint, loss.vein));
      return !interrupted();
    };
    trained = render::train_renderer(request.settings, captures, start, files, observe, to_standard_error());
  }
  if (!trained) throw Interrupted();
  fmt::print("Wrote {}; sample sheets are in {}\n", files.model.string(), files.sheets.string());
  if (trained->rig) {
    fmt::print(
        "`vein generate --model` frames and lights fingers as this scanner does. So does this line:\n  {}\n",
        launch_line(*trained));
  }
}

}  // namespace

void add_train_renderer(const Command& parent) {
  auto request = std::make_shared<RendererRequest>();
  const Command command =
      parent.subcommand("renderer", "Learn a scanner's framing, light and look from its captures",
                        "captures --from default -o scanner.safetensors");
  command.text("DATA", &request->data, "Folder of real captures, at any depth", true);
  command.text("-o,--output", &request->output, "The model to write (.safetensors)", true);
  command.text("--from", &request->from, "Go on from this model, or from \"default\"");
  command.options(request->settings.properties());
  command.options({{"input",
                    Choice(&request->input, {"auto", "frames"}),
                    {},
                    "frames takes every image for a whole frame"}});
  command.excludes("--from", "--size");
  command.on_run([request] { train(*request); });
}

}  // namespace vein::cli
