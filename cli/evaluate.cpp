// `-o` takes a new or empty folder, or one that holds an earlier report. No output holds an image.
//
// - `report.json` has the format `gst-vein-evaluation`, version 1.
// - `scores-NAME.csv` has a row for each pair: the two samples, whether it is `genuine` and counts in
//   `verification`, its scores, and the two files. A failure to acquire scores `-inf`.
// - `det-*.svg`, `roc-*.svg`, `cmc-*.svg` and `scores-*.svg` are the curves and the histograms.
//
// The JSON has `layout`, `fingers`, `protocol` (the counts, and `failure_to_acquire`), `notes` and
// `matchers`. A rate is a `value` from 0 to 1, with its interval's `low` and `high`, and for an EER or a TAR
// its `threshold`. Each matcher has these fields:
//
// - `conditions` has an entry for each choice of `shift_search` and `virtual_samples`. It holds `rank1`,
//   `eer`, `tar` (each with its `far`), `roc`, `cmc` and `histograms` (200 bins from `lowest` to `highest`).
//   With virtual samples it also holds `rank1_change` and `eer_change`.
// - `open_set` has the `gallery`'s size, the fitted `thresholds`, and `known`, `wrong_name` and
//   `false_alarms` at the `fitted` and any `default` threshold.
// - `model` is a recogniser's file.
// - `shares` has the rank-1 rate of each virtual sample `alone`, `with_earlier` and
//   `with_earlier_and_original`.
// - `sweep`, for the first matcher, has the rank-1 rate for several samplings of the variations.

#include "commands.h"
#include "evaluate/matchers.h"
#include "experiment/set_evaluation.h"
#include "report/files.h"
#include "set_options.h"

namespace vein::cli {
namespace {

struct EvaluationRequest {
  SetOptions source;
  std::vector<std::string> matchers;
  std::string scores;
  experiment::EvaluationSettings settings;
  ReportFiles output{experiment::kEvaluationFormat};
};

void run(EvaluationRequest& request) {
  check_ranges(request.settings.properties());
  if (request.matchers.empty() && request.scores.empty()) {
    std::ranges::transform(evaluate::classical_matchers(), std::back_inserter(request.matchers),
                           &evaluate::Matcher::name);
  }
  std::vector<experiment::NamedMatcher> matchers =
      experiment::matchers_named(request.matchers, request.source.extraction.normalise);
  if (!request.scores.empty())
    matchers.insert(matchers.begin(), {.scorer = {"given"}, .score_file = request.scores});
  request.output.check();
  request.settings.score_files = !request.output.folder.empty();
  const Report report = experiment::evaluate_set(request.source.open(), matchers, request.settings);
  if (!request.output.folder.empty()) experiment::remove_earlier_scores(request.output.folder);
  fmt::print("{}", request.output.write(report));
}

}  // namespace

void add_evaluate(const Command& parent) {
  auto request = std::make_shared<EvaluationRequest>();
  const Command command =
      parent.subcommand("evaluate", "Measure recognition rates, with and without virtual samples",
                        "captures --matcher default,lbp -o results");
  request->source.add_to(command);
  command.names("--matcher", &request->matchers,
                "A recogniser's file, \"default\" for the shipped one, or lbp, llbp, ldc, max-curvature, "
                "mean-curvature, line-tracking, gabor, iuwt or wide-line, "
                "with commas between; those nine by default");
  command.text("--scores", &request->scores,
               "Anyone's scores: a CSV file with the columns enrolled, probe and score");
  command.options(request->settings.properties() + request->output.properties());
  command.text("-o,--output", &request->output.folder,
               "A folder for the JSON, the score files and the plots");
  command.on_run([request] { run(*request); });
}

}  // namespace vein::cli
