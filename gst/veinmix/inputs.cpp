#include "veinmix/inputs.h"

#include "core/error.h"
#include "support/upstream.h"

namespace vein::gst {
namespace {

constexpr std::size_t kQueueLength = 4;
constexpr int kWaitsBeforeWarning = 5;

// Lets go of a lock for the length of a call.
template <class Call>
auto unlocked(std::unique_lock<std::mutex>& lock, const Call& call) {
  lock.unlock();
  auto result = call();
  lock.lock();
  return result;
}

}  // namespace

Inputs::Inputs(Element& element, std::vector<Ref<GstPad>> pads, const stream::MixSettings& mix,
               double stall_time)
    : element_(element),
      pads_(std::move(pads)),
      shares_(mix.shares_of(pads_.size())),
      endings_(mix.endings_of(pads_.size())),
      stall_time_(stall_time),
      inputs_(pads_.size()),
      shares_now_(shares_),
      schedule_(shares_) {}

Inputs::Input& Inputs::input_of(GstPad* pad) {
  return inputs_.at(std::ranges::find(pads_, pad, &Ref<GstPad>::get) - pads_.begin());
}

RosterAnswer Inputs::roster() const {
  const Lock lock(mutex_);
  return {!register_, register_ ? register_->roster() : std::nullopt};
}

GstFlowReturn Inputs::put(GstPad* pad, Ref<GstBuffer> buffer) {
  Lock lock(mutex_);
  Input& input = input_of(pad);
  if (input.intake.size() == Size()) return GST_FLOW_NOT_NEGOTIATED;
  changed_.wait(lock,
                [&] { return flow_ != GST_FLOW_OK || input.flushing || input.queue.size() < kQueueLength; });
  if (input.flushing) return GST_FLOW_FLUSHING;
  if (flow_ == GST_FLOW_OK) input.queue.push_back(input.intake.take(std::move(buffer)));
  changed_.notify_all();
  return flow_;
}

bool Inputs::event(GstPad* pad, GstEvent* event) {
  const Lock lock(mutex_);
  Input& input = input_of(pad);
  changed_.notify_all();
  GstCaps* caps = nullptr;
  switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_CAPS:
      gst_event_parse_caps(event, &caps);
      return input.intake.set_caps(caps);
    case GST_EVENT_EOS:
      input.ended = true;
      break;
    case GST_EVENT_FLUSH_START:
      input.flushing = true;
      break;
    case GST_EVENT_FLUSH_STOP:
      input.queue.clear();
      input.flushing = input.ended = false;
      break;
    default:
      break;
  }
  return true;
}

void Inputs::remove(GstPad* pad) {
  const Lock lock(mutex_);
  Input& input = input_of(pad);
  input.flushing = input.ended = input.removed = true;
  changed_.notify_all();
}

bool Inputs::seekable() const { return std::ranges::all_of(pads_, can_seek, &Ref<GstPad>::get); }

void Inputs::close(GstFlowReturn flow) {
  const Lock lock(mutex_);
  flow_ = flow;
  changed_.notify_all();
}

bool Inputs::closed() const {
  const Lock lock(mutex_);
  return flow_ != GST_FLOW_OK;
}

bool Inputs::seek(GstClockTime time, std::int64_t round) {
  constexpr std::int64_t kOwnRounds = 1024;
  Lock lock(mutex_);
  first_round_ = round * kOwnRounds;
  for (Input& input : inputs_) input.round = 0;
  shares_now_ = shares_;
  schedule_ = stream::Schedule(shares_);
  turn_ = 0;
  flow_ = GST_FLOW_OK;
  lock.unlock();
  bool moved = true;
  for (std::size_t i = 0; i < pads_.size(); ++i) {
    moved =
        play_from(pads_[i].get(), std::llround(shares_[i] * static_cast<double>(time)), round * kOwnRounds) &&
        moved;
  }
  return moved;
}

// Learns every input's fingers. Sources start after their mixer, and one may take long over it.
bool Inputs::meet(Lock& lock) {
  std::vector<std::optional<stream::Roster>> rosters;
  while (rosters.size() < pads_.size() && flow_ == GST_FLOW_OK) {
    RosterAnswer answer = unlocked(lock, [&] { return ask_roster(pads_[rosters.size()].get()); });
    if (answer.pending) {
      changed_.wait_for(lock, std::chrono::milliseconds(10));
    } else {
      rosters.push_back(std::move(answer.roster));
    }
  }
  if (flow_ == GST_FLOW_OK) register_.emplace(rosters);
  return register_.has_value();
}

// Returns false for a live input that has stalled. It is not waited for again until it has given a frame.
bool Inputs::wait_for(Lock& lock, std::size_t number) {
  Input& input = inputs_[number];
  const auto ready = [this](const Input& one) {
    return flow_ != GST_FLOW_OK || one.ended || !one.queue.empty();
  };
  for (int waits = 1; !input.stalled && !changed_.wait_for(lock, stall_time_, [&] { return ready(input); });
       ++waits) {
    input.stalled = unlocked(lock, [&] {
      GstState state = GST_STATE_NULL;
      gst_element_get_state(element_.gst(), &state, nullptr, 0);
      const bool stalled = state == GST_STATE_PLAYING && is_live(pads_[number].get());
      if (stalled) {
        element_.warn(
            fmt::format("the live input {} has given nothing for {:g} s, and is skipped until it does",
                        GST_PAD_NAME(pads_[number].get()), stall_time_.count()));
      } else if (waits == kWaitsBeforeWarning && survey_upstream(pads_[number].get()).branches) {
        element_.warn(
            fmt::format("{} is still awaited. If it shares a tee with another input, the two need equal "
                        "shares, or they block each other",
                        GST_PAD_NAME(pads_[number].get())));
      }
      return stalled;
    });
  }
  changed_.wait(lock, [&] {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (schedule_.share(i) > 0 && (!inputs_[i].stalled || ready(inputs_[i]))) return true;
    }
    return false;
  });
  input.stalled = !ready(input);
  return !input.stalled;
}

// Follows the rule for an input that has ended. Returns false if the mix ends too.
bool Inputs::go_on_after(Lock& lock, std::size_t number) {
  Input& input = inputs_[number];
  if (endings_[number] == stream::Ending::stop) return false;
  ++input.round;
  bool awaited = false;
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    awaited = awaited || (schedule_.share(i) > 0 && inputs_[i].round == 0);
  if (!awaited) return false;
  if (endings_[number] == stream::Ending::go_on || input.removed) {
    shares_now_[number] = 0;
    schedule_ = stream::Schedule(shares_now_);
    turn_ = 0;
    return true;
  }
  const bool gave = std::exchange(input.gave, false);
  if (!gave || !unlocked(lock, [&, round = first_round_ + input.round] {
        return play_from(pads_[number].get(), 0, round);
      })) {
    if (flow_ != GST_FLOW_OK) return false;
    throw Error(Error::Kind::input, "{} cannot be repeated, as it {}: set on-end to stop or continue for it",
                GST_PAD_NAME(pads_[number].get()),
                gave ? "is live or cannot seek" : "gives no frame when it starts again");
  }
  return true;
}

std::optional<Inputs::Taken> Inputs::take() {
  Lock lock(mutex_);
  if (!register_ && !meet(lock)) return std::nullopt;
  while (flow_ == GST_FLOW_OK) {
    const std::size_t number = schedule_.input_at(turn_);
    Input& input = inputs_[number];
    if (!wait_for(lock, number)) {
      ++element_.counter("skipped");
      ++turn_;
    } else if (!input.queue.empty()) {
      Arrival arrival = std::move(input.queue.front());
      input.queue.pop_front();
      changed_.notify_all();
      ++turn_;
      if (!std::exchange(input.gave, true) && unlocked(lock, [&] { return is_live(pads_[number].get()); }))
        live_ = true;
      Frame frame = unlocked(lock, [&] {
        const OnDevice scope(arrival.device());
        return arrival.frame();
      });
      register_->seat(number, frame.sample);
      return Taken{std::move(frame), std::move(arrival)};
    } else if (input.ended && !go_on_after(lock, number)) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace vein::gst
