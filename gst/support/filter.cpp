// The sink pad's thread queues jobs, and a task on the source pad pushes their results as they come, so that
// a frame never waits for the next one. With one thread, or a live stream, the sink pad's thread does it all.
#include "support/filter.h"

#include "support/frames.h"
#include "support/guard.h"
#include "support/ordered_queue.h"

namespace vein::gst {
namespace {

class FilterElement final : public Element {
 public:
  explicit FilterElement(GstElement* element) : Element(element) {}

  // Pads can be made only once the instance knows its class.
  void add_pads() {
    sink_ = gst_pad_new_from_template(gst_element_get_pad_template(gst(), "sink"), "sink");
    source_ = gst_pad_new_from_template(gst_element_get_pad_template(gst(), "src"), "src");
    gst_pad_set_chain_function(sink_, [](GstPad*, GstObject* parent, GstBuffer* buffer) {
      return state_of<FilterElement>(parent).chain(Ref<GstBuffer>(buffer));
    });
    gst_pad_set_event_function(sink_, [](GstPad*, GstObject* parent, GstEvent* event) -> gboolean {
      return state_of<FilterElement>(parent).event(Ref<GstEvent>(event));
    });
    gst_pad_set_query_function(sink_, [](GstPad*, GstObject* parent, GstQuery* query) -> gboolean {
      return state_of<FilterElement>(parent).query(query);
    });
    gst_pad_set_activatemode_function(
        source_, [](GstPad*, GstObject* parent, GstPadMode mode, gboolean active) -> gboolean {
          if (active == FALSE) state_of<FilterElement>(parent).stop_task();
          return mode == GST_PAD_MODE_PUSH;
        });
    for (GstPad* pad : {sink_, source_}) {
      GST_PAD_SET_PROXY_CAPS(pad);
      gst_element_add_pad(gst(), pad);
    }
  }

 private:
  // What exists from start to stop.
  struct State {
    State(std::unique_ptr<Behaviour> started, int threads)
        : behaviour(std::move(started)), parallel(threads > 1), jobs(threads) {}

    std::unique_ptr<Behaviour> behaviour;
    bool parallel;
    OrderedQueue<Ref<GstBuffer>> jobs;
    std::atomic<GstFlowReturn> failure = GST_FLOW_OK;  // met by the task, and not yet told upstream
    GstVideoInfo info{};
    std::optional<bool> live;
    std::int64_t arrived = 0;
  };

  void start(std::unique_ptr<Behaviour> behaviour, int threads) override {
    const std::scoped_lock lock(lifetime_);
    state_ = std::make_unique<State>(std::move(behaviour), threads);
  }

  void stop() override {
    stop_task();
    const std::scoped_lock lock(lifetime_);
    state_.reset();
  }

  // The one use of the state from outside the streaming threads.
  void close_queue() {
    const std::scoped_lock lock(lifetime_);
    if (state_) state_->jobs.close();
  }

  void stop_task() {
    close_queue();
    gst_pad_stop_task(source_);
  }

  bool upstream_is_live() const {
    const Ref<GstQuery> latency(gst_query_new_latency());
    gboolean live = FALSE;
    if (gst_pad_peer_query(sink_, latency.get()) != FALSE)
      gst_query_parse_latency(latency.get(), &live, nullptr, nullptr);
    return live != FALSE;
  }

  GstFlowReturn chain(Ref<GstBuffer> buffer) {
    State& state = *state_;
    if (state.info.finfo == nullptr) return GST_FLOW_NOT_NEGOTIATED;
    if (state.failure != GST_FLOW_OK) return drain();
    if (!state.live) state.live = upstream_is_live();

    GstFlowReturn flow = GST_FLOW_ERROR;
    guarded(gst(), [&] {
      auto job = [&filter = static_cast<const Filter&>(*state.behaviour),
                  input = Arrival(buffer.get(), state.info, state.arrived++)] {
        Ref<GstBuffer> output = to_buffer(filter.process(input.frame()));
        copy_timing(output.get(), input.buffer());
        return output;
      };
      buffer.reset();
      if (!state.parallel || *state.live) {
        flow = gst_pad_push(source_, job().release());
      } else {
        flow = state.jobs.put(std::move(job)) && start_task() ? GST_FLOW_OK : GST_FLOW_FLUSHING;
      }
    });
    return flow;
  }

  bool start_task() {
    // Under the lock, so that a task is never started after stop_task has ended it.
    const std::scoped_lock lock(lifetime_);
    const auto push_next = [](gpointer self) { static_cast<FilterElement*>(self)->push_next(); };
    return !state_->jobs.closed() && gst_pad_start_task(source_, push_next, this, nullptr) != FALSE;
  }

  void push_next() {
    State& state = *state_;
    const bool open = state.jobs.consume([&](std::future<Ref<GstBuffer>>& result) {
      if (state.failure != GST_FLOW_OK) return;
      GstFlowReturn flow = GST_FLOW_ERROR;
      guarded(gst(), [&] { flow = gst_pad_push(source_, result.get().release()); });
      state.failure = flow;
    });
    if (!open) gst_pad_pause_task(source_);
  }

  // Waits until all frames have been pushed, and returns how that went.
  GstFlowReturn drain() {
    state_->jobs.wait_until_empty();
    return state_->jobs.closed() ? GST_FLOW_FLUSHING : state_->failure.exchange(GST_FLOW_OK);
  }

  bool event(Ref<GstEvent> event) {
    const GstEventType type = GST_EVENT_TYPE(event.get());
    if (type == GST_EVENT_FLUSH_START) {
      const bool forwarded = gst_pad_push_event(source_, event.release()) != FALSE;
      stop_task();
      return forwarded;
    }
    if (type == GST_EVENT_FLUSH_STOP) {
      stop_task();
      state_->jobs.clear();
      state_->failure = GST_FLOW_OK;
    } else if (type == GST_EVENT_EOS) {
      // No later buffer will carry a failure upstream, where it would have been reported.
      const GstFlowReturn flow = drain();
      if (flow == GST_FLOW_NOT_LINKED || flow == GST_FLOW_NOT_NEGOTIATED) GST_ELEMENT_FLOW_ERROR(gst(), flow);
    } else if (GST_EVENT_IS_SERIALIZED(event.get())) {
      state_->jobs.wait_until_empty();
    }
    if (type == GST_EVENT_STREAM_START) {
      state_->live.reset();
      if (state_->failure == GST_FLOW_EOS) state_->failure = GST_FLOW_OK;
    } else if (type == GST_EVENT_CAPS) {
      GstCaps* caps = nullptr;
      gst_event_parse_caps(event.get(), &caps);
      if (gst_video_info_from_caps(&state_->info, caps) == FALSE) return false;
    }
    return gst_pad_event_default(sink_, GST_OBJECT(gst()), event.release()) != FALSE;
  }

  bool query(GstQuery* query) {
    // Not passed on: a sink that takes crop metas would make videocrop leave the labels as they are.
    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION) {
      gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
      return true;
    }
    if (GST_QUERY_IS_SERIALIZED(query)) state_->jobs.wait_until_empty();
    return gst_pad_query_default(sink_, GST_OBJECT(gst()), query) != FALSE;
  }

  GstPad* sink_ = nullptr;
  GstPad* source_ = nullptr;
  std::mutex lifetime_;  // taken before the queue's lock and the source pad's object lock
  std::unique_ptr<State> state_;
};

void init_class(gpointer klass) {
  add_pad_template(klass, GST_PAD_SINK, frame_caps().get());
  add_pad_template(klass, GST_PAD_SRC, frame_caps().get());
  G_OBJECT_CLASS(klass)->constructed = [](GObject* object) {
    parent_class<GObjectClass>(object).constructed(object);
    state_of<FilterElement>(object).add_pads();
  };
}

}  // namespace

Glue Filter::glue() { return {GST_TYPE_ELEMENT, init_class, make_state<FilterElement>, {}}; }

}  // namespace vein::gst
