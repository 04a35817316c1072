#include "commands.h"
#include "finder/training.h"
#include "network/heap.h"
#include "training_progress.h"

namespace vein::cli {
namespace {

struct FinderRequest {
  std::string output;
  finder::TrainingSettings settings;
};

void train(const FinderRequest& request) {
  Checkpoints::check_output(request.output);
  keep_freed_tensors();
  train_with_progress(request.settings.steps, request.output, [&](const StepObserver& observer) {
    return finder::train_finder(request.settings, request.output, observer, to_standard_error());
  });
  fmt::print("Wrote {}; sample sheets are in {}\n", request.output,
             finder::sheets_beside(request.output).string());
}

}  // namespace

void add_train_finder(const Command& parent) {
  auto request = std::make_shared<FinderRequest>();
  const Command command = parent.subcommand("finder", "Learn to find a finger, from generated frames alone",
                                            "-o finder.safetensors");
  command.text("-o,--output", &request->output, "The model to write (.safetensors)", true);
  command.options(request->settings.properties());
  command.on_run([request] { train(*request); });
}

}  // namespace vein::cli
