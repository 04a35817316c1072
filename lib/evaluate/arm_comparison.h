// Several ways to recognise, compared on the same pairs. The results are the JSON that cli/protocol.cpp
// describes.
#pragma once

#include <nlohmann/json.hpp>

#include "dataset/attributes.h"
#include "evaluate/evaluation.h"

namespace vein::evaluate {

class ArmComparison {
 public:
  ArmComparison(std::vector<dataset::Subgroup> subgroups, int threads)
      : subgroups_(std::move(subgroups)), threads_(threads) {}

  // An arm's rates are the mean over its scorers, which are its seeds. All arms must be scored on evaluations
  // of the same images, whatever their size.
  void add_arm(const std::string& name, const std::vector<Scorer>& seeds, const Evaluation& evaluation);
  void compare(const std::string& arm, const std::string& against);

  nlohmann::json results() const { return {{"arms", arms_}, {"comparisons", comparisons_}}; }

 private:
  std::vector<dataset::Subgroup> subgroups_;
  int threads_;
  std::map<std::pair<std::string, bool>, ErrorRates> rates_;  // by arm, and whether shifts are searched
  nlohmann::json arms_ = nlohmann::json::array();
  nlohmann::json comparisons_ = nlohmann::json::array();
};

// The mean over seeds. Each resample also draws the seeds anew, so that its interval covers both.
Rate mean_of_seeds(const std::vector<Rate>& seeds, std::string_view arm);

}  // namespace vein::evaluate
