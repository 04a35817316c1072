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
