#include "audit/audit.h"

#include <nlohmann/json.hpp>

#include "audit/image_quality.h"
#include "base/parallel.h"
#include "base/quantile.h"
#include "image/opencv.h"

namespace vein::audit {
namespace {

using nlohmann::json;
using Measures = std::map<std::string, std::function<double(const Grey&)>>;

// Two centres, or two images, as alike as this show one finger.
constexpr float kSameFinger = 0.9F;
// A rate is a finding if it is this many times that of real fingers, and rests on enough pairs.
constexpr double kExcess = 2;
constexpr double kFewestMatches = 10;

json quality_of(const SetSummary& set, const Measures& measures, int threads) {
  json results = json::object();
  for (const auto& named : measures) {
    const std::string& name = named.first;
    const std::function<double(const Grey&)>& measure = named.second;
    std::vector<double> values(set.rois.size());
    parallel_for(values.size(), threads, [&](std::size_t i) {
      const SerialOpenCv serial;
      values[i] = measure(set.rois[i]);
    });
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) continue;
    results[name] = {{"mean", cv::mean(values)[0]},
                     {"low", quantile(values, 0.05)},
                     {"high", quantile(values, 0.95)},
                     {"values", values}};
  }
  return results;
}

json identities_of(const SetSummary& set, const Cosines& impostors, Findings& findings) {
  std::vector<std::size_t> unique;
  Share distinct;
  compare(set.centres, set.centres, [&](std::size_t finger, std::span<const float> scores) {
    const std::span earlier = scores.first(finger);
    distinct.add(
        {std::ranges::count_if(earlier, [](float score) { return score < kRadius; }), std::ssize(earlier)});
    if (std::ranges::all_of(unique, [&](std::size_t other) { return scores[other] < kRadius; }))
      unique.push_back(finger);
    const auto twin = std::ranges::find_if(earlier, [](float score) { return score >= kSameFinger; });
    if (twin != earlier.end()) {
      findings.add("duplicate-identities", "Fingers that look the same as an earlier one",
                   fmt::format("{} and {}", set.fingers[twin - earlier.begin()], set.fingers[finger]));
    }
  });
  return {{"uniqueness", Share{std::ssize(unique), std::ssize(set.centres)}.value()},
          {"distinct_pairs", distinct.value()},
          {"consistency", set.consistent.value()},
          {"diversity", set.diverse.value()},
          {"genuine", set.genuine.to_json()},
          {"impostor", impostors.to_json()}};
}

json describe(const SetSummary& set, const Measures& measures, const Cosines& impostors, Findings& findings,
              int threads) {
  return {{"name", set.name},
          {"images", set.images},
          {"fingers", set.fingers.size()},
          {"labels", set.labels.measures()},
          {"quality", quality_of(set, measures, threads)},
          {"identities", identities_of(set, impostors, findings)}};
}

bool exceeds(const Cosines& scores, double threshold, double usual) {
  const double share = scores.share_from(threshold);
  return share > kExcess * usual && share * static_cast<double>(scores.total()) >= kFewestMatches;
}

// The scores of each image of `set` against each of `real`, and the highest of each finger.
struct CrossScores {
  Cosines scores;
  std::map<int, std::pair<float, int>> nearest;  // with the real finger

  CrossScores(const SetSummary& set, const SetSummary& real) {
    compare(set.samples, real.samples, [&](std::size_t row, std::span<const float> row_scores) {
      for (const float score : row_scores) scores.add(score);
      const auto best = std::ranges::max_element(row_scores);
      auto& known = nearest.try_emplace(set.samples.fingers[row], -1, 0).first->second;
      known = std::max(known, {*best, real.samples.fingers[best - row_scores.begin()]});
    });
  }
};

// `unrelated` are scores between those real fingers and other real ones.
json leakage_of(const SetSummary& data, const SetSummary& real, const Cosines& unrelated,
                const json& thresholds, Findings& findings) {
  const CrossScores cross(data, real);
  const auto& [finger, nearest] =
      *std::ranges::max_element(cross.nearest, {}, [](const auto& one) { return one.second.first; });
  const double median_genuine = real.genuine.total() > 0 ? real.genuine.threshold_for(0.5) : NAN;
  const double nearest_unrelated = unrelated.total() > 0 ? unrelated.threshold_for(0) : 0;
  const double leaked = std::isnan(median_genuine)
                            ? kSameFinger
                            : std::min<double>(std::max(median_genuine, nearest_unrelated), kSameFinger);
  json results{{"against", real.name},
               {"scores", cross.scores.to_json()},
               {"unrelated_scores", unrelated.to_json()},
               {"nearest",
                {{"finger", data.fingers[finger]},
                 {"real_finger", real.fingers[nearest.second]},
                 {"similarity", nearest.first}}},
               {"median_genuine", median_genuine},
               {"matches", json::array()}};
  if (unrelated.total() > 0) results["nearest_unrelated"] = nearest_unrelated;
  for (const json& row : thresholds) {
    const double threshold = row["threshold"];
    results["matches"].push_back({{"threshold", threshold},
                                  {"data", cross.scores.share_from(threshold)},
                                  {"unrelated", unrelated.share_from(threshold)}});
    if (exceeds(cross.scores, threshold, std::max<double>(unrelated.share_from(threshold), row["far"]))) {
      findings.add_general(
          "leakage-rate",
          "The set's fingers match the real ones more than twice as often as unrelated real fingers do");
    }
  }
  for (const auto& [own, match] : cross.nearest) {
    if (match.first >= leaked) {
      findings.add("leakage", "Fingers that are as like a real finger as its own images usually are",
                   fmt::format("{} and the real {}", data.fingers[own], real.fingers[match.second]));
    }
  }
  return results;
}

json false_matches(const Cosines& data, const Cosines& real, Findings& findings) {
  json rows = json::array();
  for (const double far : {1e-2, 1e-3, 1e-4}) {
    if (far * static_cast<double>(real.total()) < kFewestMatches) break;
    const double threshold = real.threshold_for(far);
    rows.push_back({{"far", far},
                    {"threshold", threshold},
                    {"real", real.share_from(threshold)},
                    {"data", data.share_from(threshold)}});
    if (exceeds(data, threshold, far)) {
      findings.add_general("false-matches",
                           "The set's fingers match each other more than twice as often as the real ones do");
    }
  }
  return rows;
}

bool share_pictures(const SetSummary& one, const SetSummary& other) {
  return std::ranges::any_of(one.entry_with,
                             [&](const auto& picture) { return other.entry_with.contains(picture.first); });
}

}  // namespace

json Audit::results(int threads) const {
  Measures measures{{"gcf", global_contrast_factor}, {"entropy", entropy}, {"tenengrad", tenengrad}};
  if (reference) measures["niqe_fitted_to_reference"] = Niqe(reference->rois, threads);
  if (brisque) measures["brisque"] = brisque;
  Findings findings = data.findings;
  const Cosines impostors = impostors_among(data.samples);
  json results{{"data", describe(data, measures, impostors, findings, threads)}, {"notes", data.notes}};

  const std::optional<SetSummary>& real = reference ? reference : trained_on;
  if (real) {
    Findings of_reference = real->findings;
    const Cosines real_impostors = impostors_among(real->samples);
    results["reference"] = describe(*real, measures, real_impostors, of_reference, threads);
    results["reference"]["findings"] = of_reference.to_json();
    for (const std::string& note : real->notes) results["notes"].push_back(note);
    results["false_matches"] = false_matches(impostors, real_impostors, findings);
    if (results["false_matches"].empty()) {
      results["notes"].push_back(
          "the real fingers give under 1,000 impostor pairs, too few to set a threshold");
    }

    const SetSummary& seen = trained_on ? *trained_on : *real;
    if (data.samples.size() > 0 && seen.samples.size() > 0) {
      const bool one_set = &seen == &*real;
      const bool apart = !one_set && !share_pictures(seen, *real);
      Cosines unrelated = real_impostors;
      if (!one_set) unrelated = apart ? CrossScores(*real, seen).scores : impostors_among(seen.samples);
      results["leakage"] = leakage_of(data, seen, unrelated, results["false_matches"], findings);
      results["leakage"]["unrelated"] = apart ? real->name : seen.name;
    }
  }
  results["findings"] = findings.to_json();
  return results;
}

}  // namespace vein::audit
