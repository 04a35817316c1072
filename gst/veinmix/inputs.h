// The inputs of veinmix: a short queue for each, and the choice of whose frame goes next.
#pragma once

#include <condition_variable>
#include <deque>

#include "stream/register.h"
#include "stream/shares.h"
#include "support/element.h"
#include "support/frames.h"
#include "support/queries.h"

namespace vein::gst {

// Each input's thread fills its queue, and one other thread empties them. The mutex is never held in a call
// to GStreamer that reaches another element.
class Inputs {
 public:
  struct Taken {
    Frame frame;
    Arrival arrival;
  };

  Inputs(Element& element, std::vector<Ref<GstPad>> pads, const stream::MixSettings& mix, double stall_time);

  bool live() const { return live_; }
  // Waits for nothing. It is pending until the first frame has been asked for.
  RosterAnswer roster() const;

  // For the inputs' threads.
  GstFlowReturn put(GstPad* pad, Ref<GstBuffer> buffer);
  bool event(GstPad* pad, GstEvent* event);

  // The input ends for good, whatever on-end says about repeating.
  void remove(GstPad* pad);

  // Waits for the next frame. Empty at the end, or once closed.
  std::optional<Taken> take();
  // Wakes all who wait. From now on the inputs are given `flow`.
  void close(GstFlowReturn flow);
  bool closed() const;
  bool seekable() const;
  // Starts the schedule again, with each input at its share of the time. Returns whether all could go there.
  bool seek(GstClockTime time, std::int64_t round);

 private:
  struct Input {
    Intake intake;
    std::deque<Arrival> queue;
    bool flushing = false;
    bool ended = false;
    bool stalled = false;
    bool removed = false;
    bool gave = false;  // in this round
    std::int64_t round = 0;
  };

  using Lock = std::unique_lock<std::mutex>;

  Input& input_of(GstPad* pad);
  bool meet(Lock& lock);
  bool wait_for(Lock& lock, std::size_t number);
  bool go_on_after(Lock& lock, std::size_t number);

  Element& element_;
  std::vector<Ref<GstPad>> pads_;
  std::vector<double> shares_;
  std::vector<stream::Ending> endings_;
  std::chrono::duration<double> stall_time_;
  std::atomic<bool> live_ = false;

  mutable std::mutex mutex_;  // guards what follows
  std::condition_variable changed_;
  std::vector<Input> inputs_;
  std::vector<double> shares_now_;  // 0 for inputs that are gone
  stream::Schedule schedule_;
  std::int64_t turn_ = 0;
  std::int64_t first_round_ = 0;  // above 0 when this mix is itself repeated
  std::optional<stream::Register> register_;
  GstFlowReturn flow_ = GST_FLOW_OK;
};

}  // namespace vein::gst
