#include "experiment/set_evaluation.h"

#include "base/shipped.h"
#include "base/text.h"
#include "evaluate/open_set.h"
#include "evaluate/report.h"
#include "evaluate/score_file.h"
#include "experiment/test_set.h"
#include "report/files.h"

namespace vein::experiment {
namespace {

// Empty for none, or for those that are stored with the set.
std::optional<flow::Variations> variations_for(const EvaluationSettings& settings,
                                               const dataset::Catalogue& set) {
  const bool stored =
      std::ranges::any_of(set.entries, [](const dataset::Entry& entry) { return entry.key.variant > 0; });
  const bool as_stored =
      stored && settings.variations.empty() && settings.samples == 0 && settings.sampling == Resampling::file;
  if (as_stored || settings.variations == "none") return std::nullopt;
  const std::array<std::optional<flow::Sampling>, 3> samplings{std::nullopt, flow::Sampling::cover,
                                                               flow::Sampling::paper};
  return flow::resampled(flow::load_variations(settings.variations.empty() ? kShipped : settings.variations),
                         samplings.at(static_cast<std::size_t>(settings.sampling)), settings.samples);
}

std::size_t kind_of(const NamedMatcher& matcher) {
  if (matcher.model) return 0;
  if (matcher.score) return 1;
  return matcher.score_file.empty() ? 3 : 2;
}

evaluate::Scores scores_of(const NamedMatcher& matcher, const evaluate::Evaluation& evaluation,
                           const std::optional<evaluate::ScoreFile>& file) {
  if (!file && !matcher.score) return evaluation.score(matcher.scorer);
  const std::vector<evaluate::Pair> pairs = evaluation.protocol.all_pairs();
  if (file) return {pairs, file->of(evaluation.images, pairs)};
  const auto acquired = [&evaluation](evaluate::Pair pair) {
    return evaluation.images[pair.enrolled].acquired() && evaluation.images[pair.probe].acquired();
  };
  std::vector<evaluate::Pair> asked;
  std::ranges::copy_if(pairs, std::back_inserter(asked), acquired);
  const std::vector<float> given = matcher.score(evaluation.images, asked);
  std::vector<float> scores;
  scores.reserve(pairs.size());
  for (std::size_t next = 0; const evaluate::Pair& pair : pairs)
    scores.push_back(acquired(pair) ? given.at(next++) : evaluate::kFailedToAcquire);
  return {pairs, scores};
}

std::pair<TestSet, std::optional<evaluate::ScoreFile>> test_set_for(const NamedMatcher& matcher,
                                                                    const dataset::RoiReader& part) {
  if (matcher.score_file.empty()) return {read_test_set(part, matcher.scorer.size), std::nullopt};
  TestSet test = list_test_set(part);
  evaluate::ScoreFile file(matcher.score_file, test.evaluation.images, part.set().catalogue().root);
  for (evaluate::Original& image : test.evaluation.images) {
    if (file.failed(image)) image.roi = {};
  }
  return {std::move(test), std::move(file)};
}

nlohmann::json results_of(const NamedMatcher& matcher, const evaluate::Evaluation& evaluation,
                          const evaluate::Scores& scores, bool with_sweep) {
  const evaluate::Scorer& scorer = matcher.scorer;
  nlohmann::json results{{"name", scorer.name},
                         {"conditions", evaluation.rates(scores)},
                         {"shares", evaluation.shares(scores)},
                         {"open_set", evaluate::open_set_rates(scores, evaluation.protocol, evaluation.draws,
                                                               scorer.threshold)}};
  if (matcher.model) results["model"] = as_text(matcher.model->name);
  if (with_sweep) results["sweep"] = evaluation.sweep(scorer);
  return results;
}

void add_notes(Report& report, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) {
    if (std::ranges::count(report.data["notes"], nlohmann::json(note)) == 0)
      report.data["notes"].push_back(note);
  }
}

}  // namespace

Report evaluate_set(const dataset::RoiReader& rois, const std::vector<NamedMatcher>& matchers,
                    const EvaluationSettings& settings) {
  const std::optional<flow::Variations> variations = variations_for(settings, rois.set().catalogue());
  Report report{kEvaluationFormat.header()};
  std::vector<std::string> notes;
  const dataset::RoiReader part = part_to_test(rois, settings.variations != "none", notes);
  report.data.update({{"layout", rois.set().catalogue().layout}, {"notes", notes}});
  // Each kind takes one size of ROI. Recognisers come first, so that a test on their own fingers fails at
  // once.
  std::array<std::vector<std::size_t>, 4> kinds;
  for (std::size_t i = 0; i < matchers.size(); ++i) kinds.at(kind_of(matchers[i])).push_back(i);
  for (const std::vector<std::size_t>& numbers : kinds) {
    if (numbers.empty()) continue;
    const NamedMatcher& first = matchers[numbers.front()];
    auto [test, file] = test_set_for(first, part);

    report.personal = report.personal || test.personal;
    for (const std::size_t i : numbers) {
      if (const std::optional<recognise::Model>& model = matchers[i].model)
        test.check_unseen(model->seen, model->name);
    }
    evaluate::Evaluation& evaluation = test.evaluation;
    if (!file && !first.score) evaluation.variations = variations;
    evaluation.prepare(settings.pairs, settings.enrolments);
    report.data.update({{"fingers", evaluation.fingers()}, {"protocol", evaluation.describe()}});
    add_notes(report, evaluation.notes());
    add_notes(report, test.notes);
    const Monitor::Progress progress = rois.monitor().begin(std::ssize(numbers), "matchers");
    for (std::int64_t done = 0; const std::size_t i : numbers) {
      const evaluate::Scorer& scorer = matchers[i].scorer;
      const evaluate::Scores scores = scores_of(matchers[i], evaluation, file);
      report.data["matchers"][i] = results_of(matchers[i], evaluation, scores, i == 0);
      if (settings.score_files)
        report.files[fmt::format("scores-{}.csv", scorer.name)] = evaluation.score_table(scores);
      progress(++done, 0);
    }
  }
  report.files.merge(evaluate::plots_of(report.data));
  report.tables = evaluate::tables_of(report.data);
  return report;
}

void remove_earlier_scores(const fs::path& folder) {
  if (!fs::exists(folder / kReportFile)) return;
  const Pattern plain("^[a-z0-9-]+$");
  for (const nlohmann::json& matcher :
       read_json(folder / kReportFile, kEvaluationFormat).value("matchers", nlohmann::json::array())) {
    const std::string name = matcher.at("name");
    if (!plain.finds(name)) continue;
    for (const char* ending : {".csv", "-searched.svg", "-aligned.svg"})
      fs::remove(folder / fmt::format("scores-{}{}", name, ending));
  }
}

}  // namespace vein::experiment
