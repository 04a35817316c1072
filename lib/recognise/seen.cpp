#include "recognise/seen.h"

#include <nlohmann/json.hpp>

#include "core/checksum.h"
#include "core/error.h"
#include "core/text.h"

namespace vein::recognise {

using nlohmann::json;

Trace::Trace(const Frame& frame, std::string_view set_name) {
  const Sample& sample = frame.sample;
  if (sample.origin == Origin::synthetic) {
    grown.emplace(sample.key.seed, sample.key.identity);
    // Files may be read again without their annotations. A few of each finger keep the record small.
    if (!sample.file.empty() && sample.key.index < kTracedFiles) capture = source_checksum(frame);
    return;
  }
  const std::string finger = sample.finger.empty() ? sample.key.identity_name() : sample.finger;
  capture = source_checksum(frame);
  name = checksum(finger);
  if (!set_name.empty()) public_name = checksum(finger, checksum(set_name));
}

Seen::Seen(const json& stored) : captures_(stored.at("captures")), names_(stored.at("names")) {
  for (const json& run : stored.at("synthetic")) {
    const auto number = [&run](const char* name) {
      return run.at(name).get_ref<const json::number_unsigned_t&>();
    };
    if (std::max(number("first"), number("count")) > std::uint64_t{1} << 60U)
      throw std::out_of_range("no such finger");
    add_run({number("seed"), number("first")}, static_cast<std::int64_t>(number("first") + number("count")));
  }
}

void Seen::add_run(Grown first, std::int64_t end) {
  if (has({first.first, first.second - 1})) first = std::prev(runs_.lower_bound(first))->first;
  for (auto run = runs_.lower_bound(first); run != runs_.end() && run->first <= Grown(first.first, end);
       run = runs_.erase(run))
    end = std::max(end, run->second);
  runs_[first] = end;
}

bool Seen::has(const Grown& finger) const {
  const auto after = runs_.upper_bound(finger);
  return after != runs_.begin() && finger < Grown(std::prev(after)->first.first, std::prev(after)->second);
}

void Seen::add(const Trace& trace) {
  if (trace.grown) add_run(*trace.grown, trace.grown->second + 1);
  if (trace.capture) captures_.insert(*trace.capture);
  for (const std::optional<std::uint32_t>& name : {trace.name, trace.public_name}) {
    if (name) names_.insert(*name);
  }
}

void Seen::add(const Seen& other) {
  for (const auto& [first, end] : other.runs_) add_run(first, end);
  captures_.insert(other.captures_.begin(), other.captures_.end());
  names_.insert(other.names_.begin(), other.names_.end());
}

json Seen::to_json() const {
  json runs = json::array();
  for (const auto& [first, end] : runs_) {
    runs.push_back({{"seed", first.first},
                    {"first", static_cast<std::uint64_t>(first.second)},
                    {"count", static_cast<std::uint64_t>(end - first.second)}});
  }
  return {{"synthetic", runs}, {"captures", captures_}, {"names", names_}};
}

Overlap Seen::overlap(const std::vector<std::vector<Trace>>& fingers) const {
  double comparisons = 0;
  for (const std::vector<Trace>& images : fingers)
    comparisons += static_cast<double>(images.size() * captures_.size());
  // Between large sets two 32-bit checksums may agree by accident, so one alone then proves nothing.
  const int needed = comparisons < 1e-3 * 0x1p32 ? 1 : 2;
  Overlap found;
  for (const std::vector<Trace>& images : fingers) {
    const Trace& first = images.front();

    const auto known = std::ranges::count_if(
        images, [this](const Trace& image) { return image.capture && captures_.contains(*image.capture); });
    const bool named = first.name && names_.contains(*first.name);
    if (known >= (named ? 1 : needed) || (first.grown && has(*first.grown))) {
      ++found.certain;
    } else if (first.public_name && names_.contains(*first.public_name)) {
      ++found.certain;
      ++found.by_public_name;
    } else if (named) {
      ++found.by_name_alone;
    }
  }
  return found;
}

std::optional<std::string> check_unseen(const Overlap& overlap, const std::string& model,
                                        const std::string& set) {
  if (overlap.certain > 0) {
    throw Error(
        Error::Kind::input,
        "the recogniser {} was trained on {} of the fingers of {}, and a test on them would flatter it. "
        "Test on other fingers{}",
        model, overlap.certain, set,
        overlap.by_public_name < overlap.certain
            ? ""
            : ". They are known by their names in the layout of a public set; if yours only look like that "
              "set's, read them with a pattern or a list");
  }
  if (overlap.by_name_alone == 0) return std::nullopt;
  return fmt::format(
      "{} was trained on other images under the names of {} of {}; if those are the same "
      "fingers, the results flatter it",
      model, counted(overlap.by_name_alone, "finger"), set);
}

}  // namespace vein::recognise
