// `vein evaluate`: the rates of matchers on one set, with and without virtual samples.
#pragma once

#include "base/json_file.h"
#include "dataset/roi_reader.h"
#include "experiment/named_matcher.h"
#include "flow/sampling.h"
#include "report/report.h"

namespace vein::experiment {

inline constexpr JsonFormat kEvaluationFormat{"gst-vein-evaluation", 1, "a report from `vein evaluate`"};

enum class Resampling { file, cover, paper };

struct EvaluationSettings {
  std::string variations;
  Resampling sampling = Resampling::file;
  int samples = 0;
  int enrolments = 1;
  int pairs = 50'000;
  bool score_files = false;  // whether the report has a table of each matcher's scores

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
    };
  }
};

Report evaluate_set(const dataset::RoiReader& rois, const std::vector<NamedMatcher>& matchers,
                    const EvaluationSettings& settings);

// Before a folder is written again: the files of matchers that this report may not have.
void remove_earlier_scores(const fs::path& folder);

}  // namespace vein::experiment
