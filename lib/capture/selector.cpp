#include "capture/selector.h"

#include <atomic>

namespace vein::capture {
namespace {

// After an interruption, a finger that has moved by more than this, in percent of its width, may be another.
constexpr float kSameFinger = 4;

}  // namespace

Selector::Candidate Selector::judge(Frame frame, const Look& look, std::optional<float> moved) const {
  Operation scores{"select", {{"blur", look.blur}, {"level", look.level}, {"clipped", look.clipped}}, false};
  if (moved) scores.note("motion", *moved);
  // Each is 1 at its threshold.
  const double blur = look.blur / settings_.max_blur;
  const double motion = moved.value_or(0) / settings_.max_motion;
  const double clipped = look.clipped / settings_.max_clipped;
  const double darkness = settings_.min_level / std::max(look.level, 1.0F);
  // The first fault is named: bad light spoils the other measures, and motion blurs.
  std::string fault;
  double cost = 2 * blur + 0.5 * motion + clipped + darkness;
  for (const auto& [name, measure] :
       {std::pair{"dark", darkness}, {"overexposed", clipped}, {"moving", motion}, {"blurred", blur}}) {
    if (measure > 1 && fault.empty()) fault = name;
  }
  // Stillness takes two frames to see. Any frame that has them says more than one that has not.
  if (!moved) cost = HUGE_VAL;
  if (!moved && fault.empty()) fault = "too-brief";
  return {std::move(frame), std::move(scores), cost, fault};
}

void Selector::decide(Outcome& outcome) {
  static std::atomic<std::uint64_t> serial = 0;
  Placement& placement = *placement_;
  if (std::exchange(placement.decided, true)) return;
  Candidate best = std::exchange(placement.best, std::nullopt).value();
  outcome.events.push_back({best.fault.empty() ? "accepted" : "rejected", placement.number, placement.finger,
                            best.fault, best.scores.values});
  if (!best.fault.empty()) return;
  Sample& sample = best.frame.sample;
  sample.key = {.seed = sample.key.seed, .identity = placement.number, .epoch = sample.key.epoch};
  sample.finger = placement.finger;
  sample.placement = ++serial;
  sample.history.push_back(std::move(best.scores));
  outcome.frames.push_back(std::move(best.frame));
}

void Selector::consider(Candidate candidate, double seconds, Outcome& outcome) {
  Placement& placement = *placement_;
  if (candidate.fault.empty() && !placement.good_since) placement.good_since = seconds;
  if (!placement.good_since && seconds - placement.last_told >= std::max(settings_.patience, 1.0)) {
    placement.last_told = seconds;
    outcome.events.push_back(
        {"waiting", placement.number, placement.finger, candidate.fault, candidate.scores.values});
  }
  const auto rank = [](const Candidate& one) { return std::pair(!one.fault.empty(), one.cost); };
  if (!placement.best || rank(candidate) < rank(*placement.best)) placement.best = std::move(candidate);
  if (placement.good_since && seconds - *placement.good_since >= settings_.patience) decide(outcome);
}

Selector::Outcome Selector::end() {
  Outcome outcome;
  if (!placement_) return outcome;
  decide(outcome);
  outcome.events.push_back({"left", placement_->number, placement_->finger});
  placement_.reset();
  return outcome;
}

Selector::Outcome Selector::hurry() {
  Outcome outcome;
  if (placement_ && placement_->good_since) decide(outcome);
  return outcome;
}

Selector::Outcome Selector::see(Frame frame, double seconds, const std::string& finger) {
  std::optional<Look> look = frame.picture.width() > 0 ? inspect(frame.picture.view()) : std::nullopt;
  std::optional<float> moved;
  if (look && placement_) moved = motion(*placement_->last, *look);
  // A finger that has not moved is still there, even in a frame whose grain hides its veins.
  if (look && !look->tissue && moved.value_or(HUGE_VALF) > kSameFinger) look.reset();
  const bool long_ago = placement_ && std::abs(seconds - placement_->last_seen) > settings_.leave_time;
  if (!look) {
    if (placement_) placement_->interrupted = true;
    return long_ago ? end() : Outcome();
  }

  Outcome outcome;
  if (placement_ && (long_ago || placement_->interrupted)) {
    // Fingers may have changed places unseen. Until there is a good frame, nothing is lost by going on.
    if (placement_->finger != finger || (*moved > kSameFinger && placement_->good_since)) outcome = end();
  }
  if (!placement_) {
    placement_ = Placement{placements_++, finger, seconds};
    outcome.events.push_back({"arrived", placement_->number, finger});
    moved.reset();
  }

  Placement& placement = *placement_;
  if (!placement.decided) consider(judge(std::move(frame), *look, moved), seconds, outcome);
  placement.last = std::move(look);
  placement.last_seen = seconds;
  placement.interrupted = false;
  return outcome;
}

}  // namespace vein::capture
