#include "audit/findings.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace vein::audit {

void Findings::merge(const std::string& kind, const Finding& more) {
  constexpr std::size_t kMostExamples = 10;
  Finding& finding = kinds_[kind];
  finding.message = more.message;
  finding.count += more.count;
  finding.examples.insert(more.examples.begin(), more.examples.end());
  while (finding.examples.size() > kMostExamples) finding.examples.erase(std::prev(finding.examples.end()));
}

void Findings::add(const std::string& kind, std::string message, std::string where) {
  merge(kind, {std::move(message), 1, {std::move(where)}});
}

void Findings::add_general(const std::string& kind, std::string message) {
  merge(kind, {std::move(message)});
}

void Findings::add(const Findings& others) {
  for (const auto& [kind, finding] : others.kinds_) merge(kind, finding);
}

std::size_t Findings::count(const std::string& kind) const {
  return kinds_.contains(kind) ? kinds_.at(kind).count : 0;
}

nlohmann::json Findings::to_json() const {
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [kind, finding] : kinds_) {
    nlohmann::json& entry = list.emplace_back(
        nlohmann::json{{"kind", kind}, {"message", finding.message}, {"examples", finding.examples}});
    if (finding.count > 0) {
      entry.update(
          {{"count", finding.count}, {"message", fmt::format("{}: {}", finding.message, finding.count)}});
    }
  }
  return list;
}

}  // namespace vein::audit
