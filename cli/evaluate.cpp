#include "commands.h"
#include "core/json_file.h"
#include "core/shipped.h"
#include "evaluate/comparison.h"
#include "evaluate/report.h"
#include "evaluate/study.h"

#include "flow/sampling.h"
#include "options.h"
#include "progress.h"
#include "roi_source.h"

namespace vein::cli {
namespace {

using nlohmann::json;

constexpr JsonFormat kFormat{"gst-vein-evaluation", 1, "a report from `vein evaluate`"};
constexpr const char* kReportFile = "report.json";
constexpr std::size_t kMostOriginals = 20'000;
constexpr std::size_t kMostImages = 200'000;
constexpr std::size_t kMostFingers = 2'500;

enum class Resampling { file, cover, paper };

struct Request {
  RoiSource source;
  std::vector<std::string> matchers;
  std::string variations;
  Resampling sampling = Resampling::file;
  int samples = 0;
  int enrolments = 1;
  int pairs = 50'000;
  std::string json_file;
  std::string output;

  Properties properties() {
    return {
        {"variations",
         &variations,
         {},
         R"(A file from `vein train variations`, "default", "paper" or "none". Without it, stored virtual samples are used, or else "default")"},
        {"sampling",
         Choice(&sampling, {"file", "cover", "paper"}),
         {},
         "Choose the displacements afresh from those that were learnt"},
        {"samples",
         &samples,
         {0, flow::kMostSamples},
         "Number of virtual samples; 0 takes those that the variations list"},
        {"enrolments",
         &enrolments,
         {1, 100},
         "Repeat the identification with each finger's first, second... image enrolled"},
        {"pairs",
         &pairs,
         {1, 2e6},
         "Most genuine pairs, most impostor pairs, and about the most comparisons for identification"},
        {"json", &json_file, {}, "Write the results to this file; - is standard output"},
    };
  }
};

// A folder that holds a report of ours may be written again. Any other files are a stranger's.
void check_outputs(const Request& request) {
  if (!request.json_file.empty() && request.json_file != "-") check_replaceable(request.json_file, kFormat);
  const fs::path folder = request.output;
  if (folder.empty()) return;
  check_writable(folder);
  if (!fs::exists(folder) || fs::is_empty(folder)) return;
  if (!fs::exists(folder / kReportFile))
    throw Error(Error::Kind::write, "{} holds other files: choose a new or an empty folder", request.output);
  read_json(folder / kReportFile, kFormat);
}

void remove_earlier_scores(const fs::path& folder) {
  for (const evaluate::Matcher& matcher : evaluate::classical_matchers()) {
    for (const char* ending : {".csv", "-searched.svg", "-aligned.svg"})
      fs::remove(folder / fmt::format("scores-{}{}", matcher.name, ending));
  }
}

void check_size(const dataset::Catalogue& set) {
  const std::size_t originals =
      std::ranges::count(set.entries, 0, [](const dataset::Entry& entry) { return entry.key.variant; });
  if (originals <= kMostOriginals && set.entries.size() <= kMostImages && set.fingers <= kMostFingers) return;
  throw Error(Error::Kind::input,
              "an evaluation takes up to {} fingers and {} images, or {} with their virtual samples: choose "
              "some fingers with --identities",
              kMostFingers, kMostOriginals, kMostImages);
}

std::optional<flow::Variations> load(const Request& request, const dataset::Catalogue& set) {
  const bool stored =
      std::ranges::any_of(set.entries, [](const dataset::Entry& entry) { return entry.key.variant > 0; });
  const bool as_stored =
      stored && request.variations.empty() && request.samples == 0 && request.sampling == Resampling::file;
  if (as_stored || request.variations == "none") return std::nullopt;
  const std::array<std::optional<flow::Sampling>, 3> samplings{std::nullopt, flow::Sampling::cover,
                                                               flow::Sampling::paper};
  return flow::resampled(flow::load_variations(request.variations.empty() ? kShipped : request.variations),
                         samplings.at(static_cast<std::size_t>(request.sampling)), request.samples);
}

void run(Request& request) {
  check_ranges(request.properties());
  std::vector<evaluate::Matcher> matchers;
  std::ranges::transform(request.matchers, std::back_inserter(matchers), evaluate::matcher_named);
  if (matchers.empty()) std::ranges::copy(evaluate::classical_matchers(), std::back_inserter(matchers));
  check_outputs(request);
  const dataset::Reader set = request.source.open();
  check_size(set.catalogue());

  evaluate::Study study{.variations = load(request, set.catalogue()), .threads = request.source.threads};
  const std::size_t left_out = request.source.read(set, evaluate::kMatchSize, [&](std::vector<Frame> rois) {
    for (Frame& roi : rois) {
      if (roi.sample.key.variant == 0 || request.variations != "none") study.add(std::move(roi));
    }
  });
  study.prepare(request.pairs, request.enrolments);
  json report = kFormat.header();
  report.update({{"layout", set.catalogue().layout},
                 {"fingers", study.fingers()},
                 {"protocol", study.describe()},
                 {"notes", study.notes()}});
  if (left_out > 0) {
    report["notes"].push_back(fmt::format(
        "{} images are damaged or show no finger, and leaving them out flatters the rates", left_out));
  }

  std::map<std::string, std::string> files;
  {
    Progress progress(std::ssize(matchers), "matchers");
    for (const evaluate::Matcher& matcher : matchers) {
      const evaluate::Scores scores = study.score(matcher);
      json& results = report["matchers"].emplace_back(json{
          {"name", matcher.name}, {"conditions", study.rates(scores)}, {"shares", study.shares(scores)}});
      if (report["matchers"].size() == 1) results["sweep"] = study.sweep(matcher);
      if (!request.output.empty())
        files[fmt::format("scores-{}.csv", matcher.name)] = study.score_table(scores);
      progress.show(std::ssize(report["matchers"]), 0);
    }
  }

  const std::string text = report.dump() + "\n";
  fmt::print("{}", request.json_file == "-" ? text : evaluate::tables_of(report));
  if (!request.json_file.empty() && request.json_file != "-") save_file(request.json_file, text);
  if (request.output.empty()) return;
  remove_earlier_scores(request.output);
  save_file(fs::path(request.output) / kReportFile, text);
  files.merge(evaluate::plots_of(report));
  for (const auto& [name, bytes] : files) save_file(fs::path(request.output) / name, bytes);
}

}  // namespace

void add_evaluate(CLI::App& parent) {
  auto request = std::make_shared<Request>();
  CLI::App& command =
      *parent.add_subcommand("evaluate", "Measure recognition rates, with and without virtual samples");
  request->source.add_to(command);
  command
      .add_option("--matcher", request->matchers,
                  "lbp, llbp, ldc, max-curvature, mean-curvature, line-tracking, gabor, iuwt or wide-line, "
                  "with commas between; all by default")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_options(command, request->properties());
  command.add_option("-o,--output", request->output, "A folder for the JSON, the score files and the plots");
  command.callback([request] { run(*request); });
}

}  // namespace vein::cli
