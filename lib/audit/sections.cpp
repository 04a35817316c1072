#include "audit/sections.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "report/histogram.h"

namespace vein::audit {
namespace {

using nlohmann::json;
using vein::Row;

constexpr const char* kNothing = "-";

std::string number(const json& value, double factor = 1, const char* unit = "") {
  if (!value.is_number() || !std::isfinite(value.get<double>())) return kNothing;
  return fmt::format("{:.4g}{}", factor * value.get<double>(), unit);
}

std::string percent(const json& value) { return number(value, 100, "%"); }

// The audited set, and the reference if there is one.
std::vector<std::pair<std::string, json>> sets_of(const json& report) {
  std::vector<std::pair<std::string, json>> sets{{"data", report["data"]}};
  if (report.contains("reference")) sets.emplace_back("reference", report["reference"]);
  return sets;
}

Row across_sets(const json& report, const std::string& title,
                const std::function<std::string(const json&)>& cell) {
  Row row{title};
  for (const auto& [role, set] : sets_of(report)) row.push_back(cell ? cell(set) : role);
  return row;
}

void add_scores(Plot& plot, const std::string& name, const json& scores) {
  if (scores.contains("histogram"))
    plot.series.push_back({name, Mark::line, Histogram{-1, 1, scores["histogram"]}.curve()});
}

Section overview(const json& report) {
  Section section{"Sets",
                  fmt::format("The recogniser is {}.", report["model"].get<std::string>()),
                  {{"", "images", "fingers", "with masks", "folder"}}};
  for (const auto& [role, set] : sets_of(report)) {
    section.rows.push_back(
        {role, set["images"].dump(), set["fingers"].dump(), set["labels"]["labelled"].dump(), set["name"]});
  }
  for (const json& note : report["notes"]) section.text += fmt::format(" Note: {}.", note.get<std::string>());
  return section;
}

Section findings(const json& report) {
  if (report["findings"].empty()) return {"Findings", "None."};
  Section section{"Findings", "", {{"fault", "for example"}}};
  for (const json& finding : report["findings"]) {
    section.rows.push_back(
        {finding["message"], finding["examples"].empty() ? json(kNothing) : finding["examples"][0]});
  }
  return section;
}

Section quality(const json& report) {
  constexpr std::array<std::pair<const char*, const char*>, 5> kTitles{
      {{"gcf", "GCF"},
       {"entropy", "entropy"},
       {"tenengrad", "Tenengrad"},
       {"niqe_fitted_to_reference", "NIQE, fitted to the reference"},
       {"brisque", "BRISQUE"}}};
  Section section{
      "Image quality", "Of up to 200 ROIs: the mean, and the middle 90%.", {across_sets(report, "", {})}};
  for (const std::pair<const char*, const char*>& measure : kTitles) {
    const char* const name = measure.first;
    const char* const title = measure.second;
    Plot plot{title, "value", "share of ROIs below"};
    for (const auto& [role, set] : sets_of(report)) {
      if (!set["quality"].contains(name)) continue;
      std::vector<double> values = set["quality"][name]["values"];
      std::ranges::sort(values);
      std::vector<Series::Value>& points = plot.series.emplace_back(role).points;
      for (const double value : values) {
        points.push_back(
            {value, static_cast<double>(points.size() + 1) / static_cast<double>(values.size())});
      }
    }
    if (plot.series.empty()) continue;
    section.plots.push_back(std::move(plot));
    section.rows.push_back(across_sets(report, title, [&](const json& set) -> std::string {
      if (!set["quality"].contains(name)) return kNothing;
      const json& of = set["quality"][name];
      return fmt::format("{:.2f} ({:.2f} to {:.2f})", of["mean"].get<double>(), of["low"].get<double>(),
                         of["high"].get<double>());
    }));
  }
  return section;
}

Section identities(const json& report) {
  Section section{
      "Identities",
      "With a radius of 0.2 in cosine similarity. These depend on the recogniser as much as on the data.",
      {across_sets(report, "", {})}};
  for (const auto& measure : {std::pair("uniqueness", "uniqueness"),
                              {"distinct_pairs", "distinct pairs"},
                              {"consistency", "consistency"},
                              {"diversity", "diversity"}}) {
    section.rows.push_back(across_sets(
        report, measure.second, [&](const json& set) { return percent(set["identities"][measure.first]); }));
  }
  Plot& plot =
      section.plots.emplace_back("Genuine and impostor scores", "cosine similarity", "share of pairs");
  for (const std::string kind : {"genuine", "impostor"}) {
    section.rows.push_back(across_sets(report, kind + " scores", [&kind](const json& set) -> std::string {
      const json& scores = set["identities"][kind];
      return scores.contains("mean") ? fmt::format("{:.2f} +- {:.2f}", scores["mean"].get<double>(),
                                                   scores["deviation"].get<double>())
                                     : kNothing;
    }));
    for (const auto& [role, set] : sets_of(report))
      add_scores(plot, fmt::format("{}, {}", kind, role), set["identities"][kind]);
  }
  return section;
}

Section false_matches(const json& rows) {
  Section section{"False matches",
                  "Impostor pairs that reach a threshold set on the reference.",
                  {{"threshold", "data", "reference"}}};
  for (const json& row : rows)
    section.rows.push_back({number(row["threshold"]), percent(row["data"]), percent(row["real"])});
  return section;
}

Section leakage(const json& leak) {
  const json& nearest = leak["nearest"];
  Section section{
      "Leakage",
      fmt::format("Pairs with an image of {}, whose own pairs usually score {}. The nearest finger is {}, to "
                  "{}. The unrelated fingers are from {}.",
                  leak["against"].get<std::string>(), number(leak["median_genuine"]),
                  nearest["finger"].get<std::string>(), nearest["real_finger"].get<std::string>(),
                  leak["unrelated"].get<std::string>()),
      {{"", "data", "unrelated real fingers"},
       {"pairs", leak["scores"]["pairs"].dump(), leak["unrelated_scores"]["pairs"].dump()},
       {"highest score", number(nearest["similarity"]), number(leak.value("nearest_unrelated", json()))}}};
  for (const json& row : leak["matches"]) {
    section.rows.push_back(
        {"reach " + number(row["threshold"]), percent(row["data"]), percent(row["unrelated"])});
  }
  Plot& plot =
      section.plots.emplace_back("Scores against the real fingers", "cosine similarity", "share of pairs");
  add_scores(plot, "data", leak["scores"]);
  add_scores(plot, "unrelated real", leak["unrelated_scores"]);
  return section;
}

Section labels(const json& of) {
  Section section{
      "Labels", "", {{"operators"}, {"samples"}}, {{"Operators on each sample", "operators", "samples"}}};
  if (of.contains("vein_offset")) {
    section.text = fmt::format("The drawn veins lie {:.2f} px in x and {:.2f} px in y from their masks.",
                               of["vein_offset"]["x"].get<double>(), of["vein_offset"]["y"].get<double>());
  }
  std::vector<Series::Value>& points = section.plots[0].series.emplace_back("data").points;
  for (const json& count : of["samples_by_operator_count"]) {
    section.rows[0].push_back(std::to_string(points.size()));
    section.rows[1].push_back(count.dump());
    points.push_back({static_cast<double>(points.size()), count});
  }
  return section;
}

}  // namespace

std::vector<Section> sections_of(const json& report) {
  std::vector sections{overview(report), findings(report), quality(report), identities(report)};
  if (!report.value("false_matches", json::array()).empty())
    sections.push_back(false_matches(report["false_matches"]));
  if (report.contains("leakage")) sections.push_back(leakage(report["leakage"]));
  if (report["data"]["labels"].contains("samples_by_operator_count"))
    sections.push_back(labels(report["data"]["labels"]));
  return sections;
}

std::string text_of(const std::vector<Section>& sections) {
  std::string text;
  for (const Section& section : sections) {
    const std::string title = section.text.empty() ? section.title : section.title + "\n" + section.text;
    text += section.rows.empty() ? "\n" + title + "\n" : vein::table(title, section.rows);
  }
  return text;
}

}  // namespace vein::audit
