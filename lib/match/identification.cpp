#include "match/identification.h"

#include "base/parallel.h"
#include "base/text.h"
#include "report/table.h"

namespace vein::match {

using nlohmann::json;

json identify(const Gallery& gallery, const dataset::RoiReader& probes, const std::string& claim) {
  gallery.check_not_empty();
  if (!claim.empty()) gallery.check_has(claim);
  const dataset::Reader set =
      probes.set().only([](const dataset::Entry& entry) { return entry.key.variant == 0; });
  const Monitor::Progress progress = probes.monitor().begin(static_cast<std::int64_t>(set.size()), "probes");
  json report = kIdentificationFormat.header();
  report.update({{"threshold", gallery.threshold(claim)}, {"probes", json::array()}});
  if (!claim.empty()) report["claim"] = claim;
  parallel_in_order(
      set.size(), probes.threads(),
      [&](std::size_t i) {
        json probe{
            {"file", as_text(set.catalogue().entries[i].file)}, {"finger", nullptr}, {"score", nullptr}};
        std::optional<Frame> frame = set.read_or_skip(i, probes.monitor().remarks.warn);
        if (frame) frame = probes.extractor().extract(std::move(*frame), kRoiSize);
        if (!frame) return probe;
        const Match found = gallery.search(*frame, claim);
        probe["score"] = found.score;
        if (found.accepted()) probe["finger"] = found.finger;
        return probe;
      },
      [&](std::size_t i, json probe) {
        report["probes"].push_back(std::move(probe));
        progress(static_cast<std::int64_t>(i + 1), 0);
      });
  return report;
}

std::string identification_table(const json& report) {
  std::vector<Row> rows{{"file", "finger", "score"}};
  const std::string refused =
      report.contains("claim") ? fmt::format("(not {})", report.value("claim", "")) : "(stranger)";
  for (const json& probe : report["probes"]) {
    if (probe["score"].is_null()) {
      rows.push_back({probe["file"], "(no finger)", ""});
    } else {
      rows.push_back({probe["file"], probe["finger"].is_null() ? refused : probe["finger"].get<std::string>(),
                      fmt::format("{:.3f}", probe["score"].get<double>())});
    }
  }
  return table(fmt::format("A finger is named from a score of {:.3f}", report["threshold"].get<double>()),
               rows)
      .substr(1);
}

}  // namespace vein::match
