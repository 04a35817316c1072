#include "evaluate/report.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "core/plot.h"

namespace vein::evaluate {
namespace {

using nlohmann::json;
using Row = std::vector<std::string>;

std::string table(const std::string& title, const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = "\n" + title;
  for (const Row& row : rows) {
    text += "\n";
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:{}}  ", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
  }
  return text + "\n";
}

// The rate called `name`, in percent, or nothing if there is none.
std::string cell(const json& of, const std::string& name) {
  if (!of.contains(name)) return "";
  const auto percent = [&](const char* part) {
    const double value = 100 * of[name][part].get<double>();
    return name.ends_with("change") ? fmt::format("{:+.1f}", value) : fmt::format("{:.1f}", value);
  };
  return fmt::format("{} ({} to {})", percent("value"), percent("low"), percent("high"));
}

std::string label_of(const json& matcher, const json& condition) {
  return matcher["name"].get<std::string>() + (condition["virtual_samples"] ? " + virtual" : "");
}

std::string rates_table(const json& report, bool search) {
  std::vector<Row> rows{{"matcher", "rank-1", "change", "EER", "change"}};
  // The table has room for the two strictest.
  const json& tars = report["matchers"][0]["conditions"][0]["tar"];
  const std::size_t first_tar = std::max<std::size_t>(tars.size(), 2) - 2;
  for (std::size_t i = first_tar; i < tars.size(); ++i)
    rows[0].push_back(fmt::format("TAR at FAR {:g}%", 100 * tars[i]["far"].get<double>()));
  for (const json& matcher : report["matchers"]) {
    for (const json& condition : matcher["conditions"]) {
      if (condition["shift_search"] != search) continue;
      Row& row = rows.emplace_back(Row{label_of(matcher, condition)});
      for (const char* name : {"rank1", "rank1_change", "eer", "eer_change"})
        row.push_back(cell(condition, name));
      for (std::size_t i = first_tar; i < tars.size(); ++i)
        row.push_back(cell({{"tar", condition["tar"][i]}}, "tar"));
    }
  }
  return table(search ? "With shift search" : "Without shift search", rows);
}

std::string virtual_tables(const json& matcher) {
  const std::string of =
      fmt::format("(rank-1 of {}, without shift search)", matcher["name"].get<std::string>());
  std::vector<Row> shares{{"sample", "displacement", "alone", "with the earlier ones", "and the original"}};
  for (const json& row : matcher["shares"]) {
    shares.push_back({row["sample"].dump(), row.value("displacement", json("stored")).dump(),
                      cell(row, "alone"), cell(row, "with_earlier"), cell(row, "with_earlier_and_original")});
    std::erase(shares.back()[1], '"');
  }
  std::vector<Row> sweep{{"sampling", "samples", "rank-1", "change"}};
  for (const json& row : matcher["sweep"])
    sweep.push_back({row["sampling"], row["samples"].dump(), cell(row, "rank1"), cell(row, "rank1_change")});
  return (shares.size() > 1 ? table("Each virtual sample " + of, shares) : "") +
         (sweep.size() > 1 ? table("Sampling " + of, sweep) : "");
}

Plot curves(const json& report, bool search, bool roc) {
  const char* const how = search ? "with" : "without";
  Plot plot =
      roc ? Plot{fmt::format("ROC, {} shift search", how), "false accept rate", "true accept rate", true}
          : Plot{fmt::format("CMC with one enrolled image, {} shift search", how), "rank", "share of probes"};
  for (const json& matcher : report["matchers"]) {
    for (const json& condition : matcher["conditions"]) {
      if (condition["shift_search"] != search) continue;
      Series& series = plot.series.emplace_back(label_of(matcher, condition),
                                                condition["virtual_samples"] ? Mark::dashes : Mark::line);
      for (double rank = 1; const json& point : condition[roc ? "roc" : "cmc"]) {
        series.points.push_back(roc ? Series::Value{point[0], point[1]} : Series::Value{rank++, point});
      }
    }
  }
  return plot;
}

Plot histograms(const json& matcher, bool search) {
  Plot plot{fmt::format("Scores of {}, {} shift search", matcher["name"].get<std::string>(),
                        search ? "with" : "without"),
            "similarity", "share of pairs"};
  for (const std::string kind : {"genuine", "impostor"}) {
    for (const json& condition : matcher["conditions"]) {
      if (condition["shift_search"] != search) continue;
      const bool fused = condition["virtual_samples"];
      Series& series =
          plot.series.emplace_back(fused ? kind + " + virtual" : kind, fused ? Mark::dashes : Mark::line);
      const std::vector<double> counts = condition["histograms"][kind];
      const double total = std::reduce(counts.begin(), counts.end());
      for (std::size_t i = 0; i < counts.size(); ++i) {
        const bool near_some =
            counts[i] + counts[std::min(i + 1, counts.size() - 1)] + counts[std::max<std::size_t>(i, 1) - 1] >
            0;
        if (near_some) {
          series.points.push_back(
              {(static_cast<double>(i) + 0.5) / static_cast<double>(counts.size()), counts[i] / total});
        }
      }
    }
  }
  return plot;
}

}  // namespace

std::string tables_of(const json& report) {
  const auto count = [&report](const char* name) { return report["protocol"][name].get<std::int64_t>(); };
  std::string text = fmt::format(
      "{} images of {} fingers: {} genuine and {} impostor pairs, and {} searches with one enrolled image.\n"
      "Rates are in percent, with 95% intervals from resampling fingers; changes are paired.\n",
      count("images"), count("fingers"), count("genuine_pairs"), count("impostor_pairs"), count("searches"));
  for (const json& note : report["notes"]) text += fmt::format("Note: {}.\n", note.get<std::string>());
  return text + rates_table(report, true) + rates_table(report, false) +
         virtual_tables(report["matchers"][0]);
}

std::map<std::string, std::string> plots_of(const json& report) {
  std::map<std::string, std::string> plots;
  for (const bool search : {true, false}) {
    const std::string ending = search ? "-searched.svg" : "-aligned.svg";
    plots["roc" + ending] = curves(report, search, true).svg();
    plots["cmc" + ending] = curves(report, search, false).svg();
    for (const json& matcher : report["matchers"]) {
      plots[fmt::format("scores-{}{}", matcher["name"].get<std::string>(), ending)] =
          histograms(matcher, search).svg();
    }
  }
  return plots;
}

}  // namespace vein::evaluate
