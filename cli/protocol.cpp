// `-o` takes a new or empty folder, or one from an earlier run, and then trains only what is missing.
//
// - `models/` holds every recogniser, named by a hash of its images and settings.
// - `rates.csv` has a row for each rate of each arm and subgroup, with its threshold.
// - `report.json` has the format `gst-vein-protocol`, version 1.
//
// The JSON has `protocol`, `seeds`, `settings`, `from` or the `generator`'s properties, and `real` (each
// training part's fingers and images). `trials` has an entry for each test set, with these fields:
//
// - `title`, `test`, `fingers` and `notes` describe the set.
// - Each of `arms` has a `name`, and under `aligned` and `searched` its `eer`, `eer_of_seeds`, `tar` and
//   `seeds`. Each of its `subgroups` has the same, with `eer_change` against all fingers.
// - `comparisons` has the `eer_change` and `tar_change` of an `arm` `against` another.
// - `models` names each arm's files.

#include "experiment/protocol.h"

#include "base/text.h"
#include "commands.h"
#include "interrupt.h"
#include "network/heap.h"
#include "report/files.h"
#include "set_options.h"
#include "training_examples.h"

namespace vein::cli {
namespace {

using Kind = experiment::ProtocolKind;

struct ProtocolRequest : experiment::ProtocolSettings {
  SetOptions source;
  Synthesis synthesis;
  ReportFiles output{experiment::kProtocolFormat};
};

experiment::PretrainingArm generating(const ProtocolRequest& request, const experiment::SyntheticArm& arm,
                                      const recognise::Examples& empty) {
  Synthesis synthesis = request.synthesis;
  if (arm.paper_preset) synthesis.preset = Synthesis::Preset::paper;
  synthesis.settings.insert(synthesis.settings.end(), arm.settings.begin(), arm.settings.end());
  return {arm.name,
          [=, training = request.pretraining, threads = request.source.threads] {
            return synthetic_examples(synthesis, arm.counts, empty, training, threads);
          },
          {},
          seen_by_renderers(*synthesis.pipeline("veinroi", 1))};
}

void run(ProtocolRequest& request) {
  check_ranges(request.properties());
  request.output.check();
  keep_freed_tensors();
  SetOptions& source = request.source;
  request.normalise = source.extraction.normalise;
  experiment::Protocol protocol(request,
                                {[&source] { return source.open(); },
                                 [&source](const std::string& name) { return source.open_other(name); },
                                 std::bind_front(generating, std::cref(request))});
  request.output.claim_folder(protocol.personal());
  catch_interrupts();
  Report report = std::move(protocol).run(fs::path(request.output.folder) / "models");
  report.data["settings"].update(settings_of(source.extraction.properties()));
  if (request.from.empty()) {
    for (const auto& [element, property, value] :
         for_training(request.synthesis, request.pretraining.depth).assignments("veinroi")) {
      report.data["generator"][fmt::format("{}.{}", element == "frame" ? "capsfilter" : element, property)] =
          as_text(value);
    }
  }
  fmt::print("{}", request.output.write(report));
}

void add_kind(const Command& parent, Kind kind) {
  auto request = std::make_shared<ProtocolRequest>();
  request->kind = kind;
  const auto& [name, help] = experiment::kProtocolKinds.at(static_cast<std::size_t>(kind));
  const Command command = parent.subcommand(
      name, help, kind == Kind::cross_domain ? "captures --test others -o results" : "captures -o results");
  request->source.add_to(command);
  command.text("-o,--output", &request->output.folder,
               "A folder for the report and the models; a run goes on from what is there", true);
  command.texts("--test", &request->tests, "DIR",
                "Another set to test on; may be repeated. Reading options may follow, as in DIR,input=rois");
  command.texts("--rival", &request->rivals, "DIR",
                "Other synthetic images to pretrain on, or \"paper\" for that preset; may be repeated");
  command.names("--matcher", &request->matchers,
                "Matchers or recognisers to compare with, as in `vein evaluate`");
  if (kind == Kind::identities || kind == Kind::shots)
    command.names("--counts", &request->counts, "The numbers to train on, with commas between");
  if (kind == Kind::sweep) {
    command.names("--sizes", &request->sizes,
                  "IDENTITIESxSAMPLES, with commas between; the others are compared with the first");
  }
  command.options(request->properties() + request->output.properties());
  if (kind != Kind::sweep && kind != Kind::ablation) {
    command.text("--from", &request->from,
                 R"(Take this recogniser, or "default", instead of pretraining one)");
    command.excludes("--from", "--depth");
  }
  request->synthesis.add_to(command.group("The synthetic images"));
  command.on_run([request] { run(*request); });
}

}  // namespace

void add_protocol(const Command& parent) {
  const Command command = parent.subcommand(
      "protocol", "Measure what synthetic pretraining adds to real images", "open-set captures -o results");
  for (std::size_t kind = 0; kind < experiment::kProtocolKinds.size(); ++kind)
    add_kind(command, static_cast<Kind>(kind));
}

}  // namespace vein::cli
