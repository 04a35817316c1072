#include "base/error.h"
#include "base/threads.h"
#include "commands.h"
#include "network/checkpoint.h"
#include "network/heap.h"
#include "network/torch_device.h"
#include "recognise/training.h"
#include "set_options.h"
#include "training_examples.h"
#include "training_progress.h"

namespace vein::cli {
namespace {

struct RecogniserRequest {
  SetOptions source;
  Synthesis synthesis;
  experiment::SyntheticCounts counts;
  bool synthetic = false;
  std::string pipeline;
  std::string output;
  std::string from;
  recognise::TrainingSettings settings;

  Properties properties() {
    const Properties own{
        {"synthetic", &synthetic, {}, "Train on fingers that are generated now, instead of DATA"},
        {"pipeline",
         &pipeline,
         {},
         "Train on the frames of this launch line, which has no sink, instead of DATA"},
        {"from", &from, {}, R"(Fine-tune this recogniser, or "default")"}};
    return own + settings.properties();
  }
};

recognise::Examples gather(RecogniserRequest& request, recognise::Examples examples) {
  SetOptions& source = request.source;
  if (request.synthetic) {
    return synthetic_examples(request.synthesis, request.counts, examples, request.settings, source.threads);
  }
  if (request.pipeline.empty()) return experiment::examples_of(source.open(), std::move(examples));
  Pipeline pipeline({"veinroi", "fakesink"}, request.pipeline);
  pipeline.set("chain-veinroi", "threads", std::to_string(source.threads));
  collect(pipeline, 0, examples);
  return examples;
}

void train(RecogniserRequest& request) {
  check_ranges(request.properties() + request.counts.properties() + request.source.options());
  if (request.source.given() + request.synthetic + !request.pipeline.empty() != 1) {
    throw Error(Error::Kind::settings,
                "give one thing to train on: a folder as DATA, --synthetic or --pipeline");
  }
  Checkpoints::check_output(request.output);
  torch_device(open_device(request.settings.device));
  keep_freed_tensors();
  std::optional<recognise::Model> start;
  if (!request.from.empty()) {
    start = recognise::load_model(request.from);
    start->check_takes(request.source.extraction.normalise);
    request.settings.depth = start->depth;
  }
  const recognise::Examples examples =
      gather(request, {request.settings.depth, request.source.extraction.normalise});
  recognise::TrainingSettings settings =
      start ? request.settings.for_tuning(examples) : request.settings.for_new();
  settings.threads = request.source.threads;
  fmt::print(stderr, "Training on {}\n",
             examples.endless()
                 ? "new fingers in each step"
                 : fmt::format("{} images of {} fingers", examples.pictures().size(), examples.classes()));

  train_with_progress(settings.steps, request.output, [&](const StepObserver& observer) {
    return recognise::train_recogniser(settings, examples, start, request.output, observer,
                                       to_standard_error());
  });
  fmt::print("Wrote {}\n", request.output);
}

}  // namespace

void add_train_recogniser(const Command& parent) {
  auto request = std::make_shared<RecogniserRequest>();
  const Command command =
      parent.subcommand("recogniser", "Train the dense matcher, or a ResNet, to tell fingers apart",
                        "captures --from default -o recogniser.safetensors");
  request->source.add_to(command);
  command.text("-o,--output", &request->output, "The model to write (.safetensors)", true);
  command.options(request->properties());
  command.excludes("--from", "--depth");
  for (const Property& reading : request->source.options()) {
    const std::string name = std::string("--") + reading.name;
    if (name == "--threads" || name == "--normalise") continue;
    for (const char* source : {"--synthetic", "--pipeline"}) command.excludes(source, name.c_str());
  }
  const Command generating = command.group("With --synthetic");
  generating.options(request->counts.properties());
  request->synthesis.add_to(generating);
  command.needs(generating, "--synthetic");
  command.on_run([request] { train(*request); });
}

}  // namespace vein::cli
