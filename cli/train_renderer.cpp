#include <fmt/format.h>
#include <malloc.h>

#include "capture/captures.h"
#include "commands.h"
#include "core/error.h"
#include "interrupt.h"
#include "options.h"
#include "progress.h"
#include "render/training.h"

namespace vein::cli {
namespace {

struct Request {
  std::string data;
  std::string output;
  std::string from;
  render::TrainingSettings settings;
};

void report_skipped(const std::vector<fs::path>& paths, std::string_view why) {
  if (paths.empty()) return;
  fmt::print(stderr, "Skipped {} that {}, such as {}\n", paths.size(), why, paths.front().string());
}

void train(Request& request) {
  check_ranges(request.settings.properties());
  if (!fs::path(request.output).has_filename()) {
    throw Error(Error::Kind::settings, "-o {:?} names no file: give one such as scanner.safetensors",
                request.output);
  }
  // Every step frees tensors that malloc would hand back to the kernel, only to fault them in again.
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 1 << 30);

  std::optional<render::Model> start;
  if (!request.from.empty())
    start = render::decode_model(render::read_model_file(request.from), request.from);
  const capture::Captures captures = capture::read_captures(request.data, render::kMostCaptures);
  fmt::print(stderr, "Training on {} of the {} images in {}\n", captures.fingers.size(), captures.images,
             request.data);
  report_skipped(captures.unreadable, "cannot be read");
  report_skipped(captures.without_finger, "show no finger");

  const render::TrainingFiles files(request.output);
  catch_interrupts();
  bool finished = false;
  {
    Progress progress(request.settings.steps, "steps");
    int resumed_at = -1;
    const auto observe = [&](int step, const render::Losses& loss) {
      if (resumed_at < 0) {
        resumed_at = step - 1;
        if (resumed_at > 0)
          fmt::print(stderr, "Going on from step {} of {}\n", resumed_at, files.checkpoint.string());
      }
      progress.show(
          step, resumed_at,
          fmt::format("(D {:.2f}, G {:.2f}, cycle {:.3f}, identity {:.3f}, shape {:.4f}, joint {:.3f}, "
                      "vein {:.3f})",
                      loss.discriminators, loss.adversarial, loss.cycle, loss.identity, loss.shape,
                      loss.joint, loss.vein));
      return !interrupted();
    };
    finished = render::train_renderer(request.settings, captures.fingers, start, files, observe);
  }
  if (!finished) stop_interrupted();
  fmt::print("Wrote {}; sample sheets are in {}\n", files.model.string(), files.sheets.string());
}

}  // namespace

void add_train_renderer(CLI::App& parent) {
  auto request = std::make_shared<Request>();
  CLI::App& command = *parent.add_subcommand("renderer", "Learn a scanner's look from its captures");
  command.add_option("DATA", request->data, "Folder of real captures, at any depth")->required();
  command.add_option("-o,--output", request->output, "The model to write (.safetensors)")->required();
  CLI::Option* const from =
      command.add_option("--from", request->from, "Go on from this model, or from \"default\"");
  add_options(command, request->settings.properties());
  from->excludes("--size");
  command.callback([request] { train(*request); });
}

}  // namespace vein::cli
