#include "stream/register.h"

namespace vein::stream {

Register::Register(const std::vector<std::optional<Roster>>& inputs) {
  std::vector<Roster> rosters;
  for (const std::optional<Roster>& roster : inputs) {
    rosters.push_back(roster.value_or(Roster()));
    inputs_.push_back({roster.has_value()});
    all_listed_ = all_listed_ && roster;
  }
  classes_ = Classes(std::move(rosters));
}

std::optional<Roster> Register::roster() const {
  if (!all_listed_) return std::nullopt;
  Roster joined;
  joined.add(0, classes_.count(), 1);
  return joined;
}

void Register::seat(std::size_t input, Sample& sample) {
  Input& from = inputs_.at(input);
  std::int64_t label = sample.seat.label;
  if (from.listed && label >= 0) {
    label = classes_.label(input, label);
  } else {
    const bool by_name = label < 0 && !sample.finger.empty();
    const std::tuple finger{input, label >= 0 || by_name ? label : sample.key.identity,
                            by_name ? sample.finger : ""};
    label = strangers_.try_emplace(finger, classes_.count() + std::ssize(strangers_)).first->second;
  }
  // A virtual sample that was made on the way follows its original, and shares its index. One from a file may
  // come alone.
  if (sample.key.variant == 0 || sample.variants == 0) from.last_index = originals_[label]++;
  sample.seat = {label, all_listed_ ? classes_.count() : 0, turns_++, from.last_index};
}

}  // namespace vein::stream
