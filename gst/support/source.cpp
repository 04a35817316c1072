#include "support/source.h"

#include <gst/base/gstbasesrc.h>

#include "core/error.h"
#include "support/caps.h"
#include "support/frames.h"
#include "support/guard.h"
#include "support/ordered_queue.h"
#include "support/outlet.h"
#include "support/queries.h"

namespace vein::gst {
namespace {

constexpr Size kDefaultSize{600, 300};
constexpr int kDefaultRate = 30;
constexpr int kSmallestSide = 16;

class SourceElement final : public Element, public SourceControl {
 public:
  explicit SourceElement(GstElement* element) : Element(element) {
    gst_base_src_set_format(GST_BASE_SRC(element), GST_FORMAT_TIME);
  }

  nlohmann::json describe() const override {
    nlohmann::json description = Element::describe();
    const std::scoped_lock lock(shared_);
    if (!own_sizes_) description.update({{"width", info_.width}, {"height", info_.height}});
    return description;
  }

  std::shared_ptr<const stream::Roster> roster() const override {
    const std::scoped_lock lock(shared_);
    return roster_;
  }

  stream::Playback playback() const override {
    const std::scoped_lock lock(shared_);
    return playback_.value_or(stream::Playback());
  }

  void follow(stream::Itinerary itinerary) override {
    const std::scoped_lock lock(shared_);
    itinerary_ = std::move(itinerary);
  }

  RosterAnswer answer() const {
    const std::scoped_lock lock(shared_);
    return {!playback_, roster_ ? std::optional(*roster_) : std::nullopt};
  }

  void ask_for_round(std::int64_t round) { round_ = round; }

  int samples_per_identity() const override { return samples_; }

  void skip_identities(std::function<bool(std::int64_t)> done) override {
    const std::scoped_lock lock(shared_);
    done_ = std::move(done);
  }

  // Frames that bring their own sizes need only a rate for now. `announce` sets their caps.
  bool negotiate() {
    GstPad* const pad = GST_BASE_SRC_PAD(gst());
    Ref<GstCaps> caps(gst_pad_get_pad_template_caps(pad));
    caps.reset(gst_pad_peer_query_caps(pad, caps.get()));
    if (gst_caps_is_empty(caps.get()) != FALSE) return false;
    caps = first_plain(caps.get());
    GstStructure* const fields = gst_caps_get_structure(caps.get(), 0);
    fixate_size(fields, kDefaultSize);
    gst_structure_fixate_field_nearest_fraction(fields, "framerate", kDefaultRate, 1);
    caps.reset(gst_caps_fixate(caps.release()));
    state_->announced = {};
    return adopt(caps.get()) && (own_sizes_ || set_caps(caps.get()));
  }

  bool set_caps(const GstCaps* plain) {
    const auto set = [this](GstCaps* form) {
      return gst_base_src_set_caps(GST_BASE_SRC(gst()), form) != FALSE;
    };
    return state_->outlet.announce(GST_BASE_SRC_PAD(gst()), plain, state_->device != nullptr, set);
  }

  bool adopt(GstCaps* caps) {
    GstVideoInfo info;
    if (gst_video_info_from_caps(&info, caps) == FALSE) return false;
    // Times go on from where the old rate left them, and frames made ahead at the old size are made again.
    if (state_->negotiated) state_->anchor = {state_->next, time_of(state_->next)};
    if (!own_sizes_) restart_at(state_->next);
    const std::scoped_lock lock(shared_);
    info_ = info;
    return true;
  }

  bool seek(GstSegment* segment) {
    segment->time = segment->start;
    state_->seek_to = segment->position;
    const std::scoped_lock lock(shared_);
    state_->itinerary =
        itinerary_ ? itinerary_
                   : [playback = state_->source->playback(), frames = state_->source->frames(),
                      family = roster_ ? roster_->family() : "", epoch = round_ * stream::kEpochsPerRound](
                         std::int64_t turn) { return playback.order(turn, frames, family, epoch); };
    return true;
  }

  GstClockTime frame_time() const {
    const std::scoped_lock lock(shared_);
    return info_.fps_n > 0 ? gst_util_uint64_scale(GST_SECOND, info_.fps_d, info_.fps_n)
                           : GST_CLOCK_TIME_NONE;
  }

  GstFlowReturn create(GstBuffer** out) {
    State& state = *state_;
    state.negotiated = true;
    if (const std::optional<GstClockTime> time = std::exchange(state.seek_to, std::nullopt)) {
      state.anchor = {};
      state.clock_offset.reset();
      restart_at(frames_in(*time));
    }
    if (state.source->playback().live) drop_late_frames();
    std::optional<Made> made = next_frame();
    if (!made) return GST_FLOW_EOS;
    const std::int64_t number = made->number;
    if (own_sizes_ && !announce(*made->frame)) return GST_FLOW_FLUSHING;

    Ref<GstBuffer> buffer = state.outlet.wrap(std::move(*made->frame), state.device);
    GST_BUFFER_OFFSET(buffer.get()) = number;
    const GstClockTime stop = GST_BASE_SRC(gst())->segment.stop;
    if (GST_CLOCK_TIME_IS_VALID(stop) && time_of(number) >= stop) return GST_FLOW_EOS;
    if (std::exchange(state.gap, false)) GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
    state.next = number + 1;
    GST_BUFFER_OFFSET_END(buffer.get()) = state.next;
    GST_BUFFER_PTS(buffer.get()) = time_of(number);
    GST_BUFFER_DURATION(buffer.get()) = time_of(state.next) - time_of(number);
    *out = buffer.release();
    return GST_FLOW_OK;
  }

 private:
  struct Made {
    std::int64_t number = 0;
    std::optional<Frame> frame;
  };

  // What exists from start to stop. It belongs to the streaming thread.
  struct State {
    State(std::unique_ptr<Behaviour> behaviour, int threads)
        : source(static_cast<Source*>(behaviour.release())),
          device(open_device(source->playback().device)),
          jobs(source->playback().live ? 1 : threads) {}

    struct Anchor {
      std::int64_t frame = 0;
      GstClockTime time = 0;
    };

    std::unique_ptr<Source> source;
    Device* device;
    Outlet outlet;  // the jobs use it
    OrderedQueue<Made> jobs;
    stream::Itinerary itinerary;
    Size announced;
    std::int64_t next = 0;   // the frame after the last one pushed
    std::int64_t ahead = 0;  // the frame after the last one queued
    Anchor anchor;
    std::optional<GstClockTime> seek_to;
    std::optional<GstClockTimeDiff> clock_offset;  // running time less stream time, when live
    bool negotiated = false;
    bool gap = false;
  };

  void start(std::unique_ptr<Behaviour> behaviour, int threads) override {
    state_ = std::make_unique<State>(std::move(behaviour), threads);
    samples_ = state_->source->samples_per_identity();
    own_sizes_ = state_->source->own_sizes();
    round_ = 0;
    announce_context(gst(), state_->device);
    gst_base_src_set_live(GST_BASE_SRC(gst()), state_->source->playback().live);
    const std::optional<stream::Roster> roster = state_->source->roster();
    const std::scoped_lock lock(shared_);
    roster_ = roster ? std::make_shared<const stream::Roster>(*roster) : nullptr;
    playback_ = state_->source->playback();
  }

  void stop() override {
    state_.reset();
    const std::scoped_lock lock(shared_);
    done_ = nullptr;
    playback_.reset();
  }

  GstClockTime time_of(std::int64_t frame) const {
    return state_->anchor.time +
           gst_util_uint64_scale(frame - state_->anchor.frame, info_.fps_d * GST_SECOND, info_.fps_n);
  }

  // Frame times are rounded down, so a frame's own time may lie a nanosecond before its exact start.
  std::int64_t frames_in(GstClockTime time) const {
    return static_cast<std::int64_t>(gst_util_uint64_scale(time + 1, info_.fps_n, info_.fps_d * GST_SECOND));
  }

  void restart_at(std::int64_t frame) {
    state_->jobs.clear();
    state_->next = state_->ahead = frame;
  }

  // Empty at the end.
  std::optional<Made> next_frame() {
    State& state = *state_;
    for (Made made;;) {
      for (std::optional<stream::Order> order; !state.jobs.full() && (order = next_order()); ++state.ahead) {
        const Seat seat = roster_ ? Seat{roster_->finger_at(order->frame), roster_->fingers()} : Seat();
        state.jobs.put([&state, number = state.ahead, seat,
                        make = state.source->job(*order, {info_.width, info_.height})] {
          Made result{number, make()};
          if (!result.frame) return result;
          const OnDevice scope(state.device);
          result.frame = state.outlet.finished(brought_here(std::move(*result.frame)));
          Seat& taken = result.frame->sample.seat;
          taken = {seat.label, seat.classes, number, taken.mixed_index};
          return result;
        });
      }
      if (state.jobs.empty()) return std::nullopt;
      made = state.jobs.take();
      if (made.frame) return made;
    }
  }

  // Returns false if the pad is flushing.
  bool announce(const Frame& frame) {
    const Size size = frame.size();
    if (size == state_->announced) return true;
    GstPad* const pad = GST_BASE_SRC_PAD(gst());
    const Ref<GstCaps> caps = fixed_caps(size, info_.fps_n, info_.fps_d);
    const Ref<GstCaps> forms = in_any_memory(Ref<GstCaps>(gst_caps_copy(caps.get())));
    if (gst_caps_is_empty(Ref<GstCaps>(gst_pad_peer_query_caps(pad, forms.get())).get()) != FALSE &&
        !GST_PAD_IS_FLUSHING(pad)) {
      throw Error(Error::Kind::input,
                  "{} is {}x{}, which the next element does not take: put veinroi or videoscale between",
                  frame.sample.file.empty() ? "an image" : frame.sample.file, size.width, size.height);
    }
    if (set_caps(caps.get())) state_->announced = size;
    return !GST_PAD_IS_FLUSHING(pad);
  }

  // Moves `ahead` past identities that the sink already has. Empty at the end.
  std::optional<stream::Order> next_order() {
    State& state = *state_;
    std::unique_lock lock(shared_);
    const std::function<bool(std::int64_t)> done = done_;
    lock.unlock();
    while (done && state.ahead % samples_ == 0 && state.ahead < roster_->frames() &&
           done(roster_->identity_of(state.ahead / samples_))) {
      state.ahead += samples_;
      counter("skipped") += samples_;
    }
    return state.itinerary(state.ahead);
  }

  // A camera does not wait: frames whose time has passed while downstream was busy are lost.
  void drop_late_frames() {
    State& state = *state_;
    const GstClockTime now = gst_element_get_current_running_time(gst());
    if (!GST_CLOCK_TIME_IS_VALID(now)) return;
    const auto offset = GST_CLOCK_DIFF(time_of(state.next), now);
    const GstClockTimeDiff late = offset - state.clock_offset.value_or(offset);
    if (!state.clock_offset) state.clock_offset = offset;
    const int epochs = state.source->playback().epochs;
    const double left = epochs > 0 ? 1.0 * epochs * state.source->frames() - state.next : HUGE_VAL;
    const auto lost = static_cast<std::int64_t>(late > 0 ? std::min<double>(frames_in(late), left) : 0);
    if (lost <= 0) return;
    restart_at(state.next + lost);
    state.gap = true;
    // The warnings grow rarer, so that a consumer that is always slow does not flood the bus.
    const std::uint64_t before = counter("dropped").fetch_add(lost);
    if (std::bit_width(before + lost) == std::bit_width(before)) return;
    GST_ELEMENT_WARNING(
        gst(), CORE, CLOCK,
        ("downstream is too slow for the live frame rate: %" G_GUINT64_FORMAT " frames dropped so far",
         before + lost),
        ("Lower the frame rate, or set is-live=false to wait instead"));
  }

  std::unique_ptr<State> state_;
  std::atomic<int> samples_ = 0;
  std::atomic<std::int64_t> round_ = 0;
  std::atomic<bool> own_sizes_ = false;
  mutable std::mutex
      shared_;  // guards what follows, which other threads use; no other lock is taken under it
  GstVideoInfo info_{};
  std::function<bool(std::int64_t)> done_;
  stream::Itinerary itinerary_;
  std::optional<stream::Playback> playback_;  // while it is started
  std::shared_ptr<const stream::Roster> roster_;
};

gboolean query(GstBaseSrc* source, GstQuery* query) {
  if (RosterAnswer* const answer = roster_asked_by(query))
    return guarded(GST_ELEMENT(source), [&] { *answer = state_of<SourceElement>(source).answer(); });
  if (GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT &&
      answer_context_query(query, text_of(GST_ELEMENT(source), "device")))
    return TRUE;
  const GstClockTime frame = state_of<SourceElement>(source).frame_time();
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY && gst_base_src_is_live(source) != FALSE &&
      GST_CLOCK_TIME_IS_VALID(frame)) {
    gst_query_set_latency(query, TRUE, frame, GST_CLOCK_TIME_NONE);
    return TRUE;
  }
  return parent_class<GstBaseSrcClass>(source).query(source, query);
}

void init_source_class(gpointer klass) {
  const Ref<GstCaps> caps = frame_caps();
  gst_caps_set_simple(caps.get(), "width", GST_TYPE_INT_RANGE, kSmallestSide, kMaxSide, "height",
                      GST_TYPE_INT_RANGE, kSmallestSide, kMaxSide, "framerate", GST_TYPE_FRACTION_RANGE, 1,
                      3600, G_MAXINT, 1, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, nullptr);
  add_pad_template(klass, GST_PAD_SRC, caps.get());

  GstBaseSrcClass& base = *GST_BASE_SRC_CLASS(klass);

  base.query = query;
  base.negotiate = [](GstBaseSrc* source) -> gboolean { return state_of<SourceElement>(source).negotiate(); };
  base.decide_allocation = [](GstBaseSrc*, GstQuery* allocation) -> gboolean {
    // It makes its own buffers, so the base class need not set up downstream's pool.
    while (gst_query_get_n_allocation_pools(allocation) > 0)
      gst_query_remove_nth_allocation_pool(allocation, 0);
    return TRUE;
  };
  base.event = [](GstBaseSrc* source, GstEvent* event) -> gboolean {
    if (GST_EVENT_TYPE(event) == GST_EVENT_SEEK) {
      // The base class would flush before it asked.
      gdouble rate = 0;
      gst_event_parse_seek(event, &rate, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
      if (rate < 0) return FALSE;
      state_of<SourceElement>(source).ask_for_round(round_asked_by(event));
    }
    return parent_class<GstBaseSrcClass>(source).event(source, event);
  };
  base.is_seekable = [](GstBaseSrc* source) -> gboolean { return gst_base_src_is_live(source) == FALSE; };
  base.do_seek = [](GstBaseSrc* source, GstSegment* segment) -> gboolean {
    return state_of<SourceElement>(source).seek(segment);
  };
  // The base class holds a buffer back until the time that this gives.
  base.get_times = [](GstBaseSrc* source, GstBuffer* buffer, GstClockTime* start, GstClockTime* end) {
    *start = gst_base_src_is_live(source) != FALSE ? GST_BUFFER_PTS(buffer) : GST_CLOCK_TIME_NONE;
    *end = GST_CLOCK_TIME_NONE;
  };
  base.create = [](GstBaseSrc* source, guint64, guint, GstBuffer** out) {
    GstFlowReturn flow = GST_FLOW_ERROR;
    guarded(GST_ELEMENT(source), [&] { flow = state_of<SourceElement>(source).create(out); });
    return flow;
  };
}

}  // namespace

Glue Source::glue_with(std::vector<Counter> counters) {
  counters.push_back({"dropped", "Frames that a live run has lost because downstream was too slow"});
  counters.push_back({"skipped", "Frames that were not made because the sink already had them"});
  return {GST_TYPE_BASE_SRC, init_source_class, make_state<SourceElement>, std::move(counters)};
}

}  // namespace vein::gst
