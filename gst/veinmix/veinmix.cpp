// gst-launch-1.0 veinmix name=mix shares=0.75,0.25 on-end=stop,repeat ! veinsink location=mixed
//   veintopologysrc ! icdgperturb ! raganrender ! icdgperturb ! veinroi ! mix.
//   veinfilesrc location=captures ! veinroi ! mix.

#include "core/error.h"
#include "elements.h"
#include "support/caps.h"
#include "support/filter_caps.h"
#include "support/guard.h"
#include "support/outlet.h"
#include "support/upstream.h"
#include "veinmix/inputs.h"

namespace vein::gst {
namespace {

struct Mix final : Behaviour {
  struct Settings {
    stream::MixSettings mix;
    double stall_time = 1;

    Properties properties() {
      return mix.properties() + Properties{{"stall-time",
                                            &stall_time,
                                            {0.001, 3600},
                                            "Seconds to wait for a live input before it is skipped",
                                            Role::run}};
    }
  };

  static Glue glue();
  explicit Mix(Settings given) : settings(std::move(given)) {}

  Settings settings;
};

// A task on the source pad takes the frames and pushes them. The inputs' events end here: the output is a
// stream of its own, whose frames follow one another in time, or if an input is live, bear the time they
// left.
class MixElement final : public Element {
 public:
  using Element::Element;

  void add_source_pad() {
    source_ = gst_pad_new_from_template(gst_element_get_pad_template(gst(), "src"), "src");
    gst_pad_set_activatemode_function(
        source_, [](GstPad*, GstObject* parent, GstPadMode mode, gboolean active) -> gboolean {
          auto& self = state_of<MixElement>(parent);
          if (active == FALSE) self.stop_task();
          return mode == GST_PAD_MODE_PUSH && (active == FALSE || self.start_task());
        });
    gst_pad_set_event_function(source_, [](GstPad* pad, GstObject* parent, GstEvent* event) -> gboolean {
      Ref<GstEvent> owned(event);
      if (GST_EVENT_TYPE(event) == GST_EVENT_SEEK) return state_of<MixElement>(parent).seek(std::move(owned));
      // Our time runs faster than an input's, which would take all its frames for late and drop them.
      return GST_EVENT_TYPE(event) == GST_EVENT_QOS ||
             gst_pad_event_default(pad, parent, owned.release()) != FALSE;
    });
    gst_pad_set_query_function(source_, [](GstPad*, GstObject* parent, GstQuery* query) -> gboolean {
      return state_of<MixElement>(parent).query(query);
    });
    gst_element_add_pad(gst(), source_);
  }

  // Null while it runs: the shares are fixed by then.
  GstPad* add_sink_pad(GstPadTemplate* pattern, const char* name) {
    if (inputs_.load()) return nullptr;
    // Between two elements that both have request pads, GStreamer asks by the template's name.
    if (g_strcmp0(name, pattern->name_template) == 0) name = nullptr;
    std::string chosen = name != nullptr ? name : "";
    for (int i = 0; chosen.empty() ||
                    (name == nullptr && Ref<GstPad>(gst_element_get_static_pad(gst(), chosen.c_str())));
         ++i)
      chosen = fmt::format("sink_{}", i);
    GstPad* const sink = gst_pad_new_from_template(pattern, chosen.c_str());
    gst_pad_set_chain_function(sink, [](GstPad* pad, GstObject* parent, GstBuffer* buffer) {
      GstFlowReturn flow = GST_FLOW_ERROR;
      guarded(GST_ELEMENT(parent),
              [&] { flow = state_of<MixElement>(parent).inputs_.load()->put(pad, Ref<GstBuffer>(buffer)); });
      return flow;
    });
    gst_pad_set_event_function(sink, [](GstPad* pad, GstObject* parent, GstEvent* event) -> gboolean {
      const Ref<GstEvent> owned(event);
      const std::shared_ptr<Inputs> inputs = state_of<MixElement>(parent).inputs_;
      return inputs && inputs->event(pad, event);
    });
    gst_pad_set_query_function(sink, [](GstPad* pad, GstObject* parent, GstQuery* query) -> gboolean {
      if (answer_for_input({.own_rate = true}, pad, state_of<MixElement>(parent).source_, query)) return TRUE;
      return !GST_QUERY_IS_SERIALIZED(query) && gst_pad_query_default(pad, parent, query) != FALSE;
    });
    return gst_element_add_pad(gst(), sink) != FALSE ? sink : nullptr;
  }

  // An input that is taken away has ended.
  void remove_sink_pad(GstPad* pad) {
    if (const std::shared_ptr<Inputs> inputs = inputs_) inputs->remove(pad);
    gst_pad_set_active(pad, FALSE);
    gst_element_remove_pad(gst(), pad);
  }

 private:
  // It belongs to the task.
  struct Output {
    bool begun = false;
    bool in_segment = false;
    Size size;
    bool on_device = false;
    GstClockTime time = 0;
    guint32 seek_number = gst_util_seqnum_next();
  };

  void start(std::unique_ptr<Behaviour> behaviour, int /*threads*/) override {
    const Mix::Settings& settings = static_cast<const Mix&>(*behaviour).settings;
    std::vector<Ref<GstPad>> pads = across(source_);
    if (pads.empty())
      throw Error(Error::Kind::settings, "nothing is linked to this veinmix: end each input with `! NAME.`");
    inputs_ = std::make_shared<Inputs>(*this, std::move(pads), settings.mix, settings.stall_time);
    output_ = {};
  }

  void stop() override {
    const std::scoped_lock no_seek(seeking_);
    stop_task();
    inputs_.store(nullptr);
  }

  bool start_task() {
    return gst_pad_start_task(
               source_, [](gpointer self) { static_cast<MixElement*>(self)->push_next(); }, this, nullptr) !=
           FALSE;
  }

  void stop_task() {
    if (const std::shared_ptr<Inputs> inputs = inputs_) inputs->close(GST_FLOW_FLUSHING);
    gst_pad_stop_task(source_);
  }

  void push_event(GstEvent* event) {
    gst_event_set_seqnum(event, output_.seek_number);
    gst_pad_push_event(source_, event);
  }

  // Sends the events that must come before a frame of `size`, or with none, before the end.
  bool announce(std::optional<Size> size, bool on_device) {
    if (!std::exchange(output_.begun, true)) {
      GstEvent* const start =
          gst_event_new_stream_start(fmt::format("veinmix-{}", output_.seek_number).c_str());
      gst_event_set_group_id(start, gst_util_group_id_next());
      push_event(start);
    }
    if (size && (*size != output_.size || on_device != output_.on_device)) {
      const auto set = [this](GstCaps* form) { return gst_pad_set_caps(source_, form) != FALSE; };
      if (!outlet_.announce(source_, fixed_caps(*size, 0, 1).get(), on_device, set)) return false;
      output_.size = *size;
      output_.on_device = on_device;
    }
    if (!std::exchange(output_.in_segment, true)) {
      GstSegment segment;
      gst_segment_init(&segment, GST_FORMAT_TIME);
      segment.start = segment.time = segment.position = output_.time;
      push_event(gst_event_new_segment(&segment));
    }
    return true;
  }

  GstFlowReturn push(Inputs::Taken taken, bool live) {
    Device* const device = taken.arrival.device();
    if (!announce(taken.frame.size(), device != nullptr))
      return GST_PAD_IS_FLUSHING(source_) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
    Ref<GstBuffer> buffer = outlet_.wrap(std::move(taken.frame), device);
    copy_timing(buffer.get(), taken.arrival.buffer());
    const GstClockTime now = live ? gst_element_get_current_running_time(gst()) : GST_CLOCK_TIME_NONE;
    GST_BUFFER_PTS(buffer.get()) = GST_CLOCK_TIME_IS_VALID(now) ? now : output_.time;
    GST_BUFFER_DTS(buffer.get()) = GST_CLOCK_TIME_NONE;
    GST_BUFFER_OFFSET(buffer.get()) = GST_BUFFER_OFFSET_END(buffer.get()) = GST_BUFFER_OFFSET_NONE;
    if (GST_BUFFER_DURATION_IS_VALID(buffer.get())) output_.time += GST_BUFFER_DURATION(buffer.get());
    return gst_pad_push(source_, buffer.release());
  }

  void push_next() {
    const std::shared_ptr<Inputs> inputs = inputs_;
    GstFlowReturn flow = GST_FLOW_ERROR;
    const bool went = guarded(gst(), [&] {
      std::optional<Inputs::Taken> taken = inputs->take();
      const GstFlowReturn without = inputs->closed() ? GST_FLOW_FLUSHING : GST_FLOW_EOS;
      flow = taken ? push(std::move(*taken), inputs->live()) : without;
    });
    if (flow == GST_FLOW_OK) return;
    gst_pad_pause_task(source_);
    if (went) report_flow(gst(), flow);
    // An error has been reported, and the inputs need not each report it again.
    inputs->close(flow == GST_FLOW_EOS ? flow : GST_FLOW_FLUSHING);
    if (flow != GST_FLOW_EOS) return;
    announce(std::nullopt, false);
    push_event(gst_event_new_eos());
  }

  bool query(GstQuery* query) {
    const std::shared_ptr<Inputs> inputs = inputs_;
    if (RosterAnswer* const answer = roster_asked_by(query))
      return guarded(gst(), [&] { *answer = inputs ? inputs->roster() : RosterAnswer{.pending = true}; });
    GstFormat format{};
    switch (GST_QUERY_TYPE(query)) {
      case GST_QUERY_SEEKING:
        gst_query_parse_seeking(query, &format, nullptr, nullptr, nullptr);
        gst_query_set_seeking(query, format, format == GST_FORMAT_TIME && inputs && inputs->seekable(), 0,
                              -1);
        return true;
      // No input's answer holds for the mix.
      case GST_QUERY_DURATION:
      case GST_QUERY_POSITION:
      case GST_QUERY_SEGMENT:
        return false;
      default:
        return gst_pad_query_default(source_, GST_OBJECT(gst()), query) != FALSE;
    }
  }

  // It takes a flushing seek to a time, from which it plays to the end. Others are refused before anything is
  // flushed.
  bool seek(Ref<GstEvent> event) {
    gdouble rate = 0;
    GstFormat format{};
    GstSeekFlags flags{};
    GstSeekType from{};
    gint64 time = 0;
    GstSeekType until{};
    gint64 end = 0;
    gst_event_parse_seek(event.get(), &rate, &format, &flags, &from, &time, &until, &end);
    const bool plain = rate == 1 && format == GST_FORMAT_TIME &&
                       (flags & (GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT)) == GST_SEEK_FLAG_FLUSH &&
                       from == GST_SEEK_TYPE_SET && time >= 0 &&
                       (until == GST_SEEK_TYPE_NONE || (until == GST_SEEK_TYPE_SET && end < 0));
    const std::scoped_lock one_at_a_time(seeking_);
    const std::shared_ptr<Inputs> inputs = inputs_;
    if (!plain || !inputs || !inputs->seekable()) return false;
    const guint32 number = gst_event_get_seqnum(event.get());
    GstEvent* const flush = gst_event_new_flush_start();
    gst_event_set_seqnum(flush, number);
    gst_pad_push_event(source_, flush);
    stop_task();
    output_ = {.begun = output_.begun, .time = static_cast<GstClockTime>(time), .seek_number = number};
    const bool moved = inputs->seek(time, round_asked_by(event.get()));
    push_event(gst_event_new_flush_stop(TRUE));
    if (!moved && !GST_PAD_IS_FLUSHING(source_))
      post_error(gst(), Error(Error::Kind::input, "an input has refused a seek, and cannot go on"));
    return moved && start_task();
  }

  GstPad* source_ = nullptr;
  std::atomic<std::shared_ptr<Inputs>> inputs_;  // from start to stop
  std::mutex seeking_;
  Output output_;
  Outlet outlet_;
};

void init_class(gpointer klass) {
  add_pad_template(klass, GST_PAD_SINK, camera_caps().get(), GST_PAD_REQUEST);
  add_pad_template(klass, GST_PAD_SRC, frame_caps().get());
  G_OBJECT_CLASS(klass)->constructed = [](GObject* object) {
    parent_class<GObjectClass>(object).constructed(object);
    state_of<MixElement>(object).add_source_pad();
  };
  GST_ELEMENT_CLASS(klass)->request_new_pad = [](GstElement* element, GstPadTemplate* pattern,
                                                 const gchar* name, const GstCaps*) {
    return state_of<MixElement>(element).add_sink_pad(pattern, name);
  };
  GST_ELEMENT_CLASS(klass)->release_pad = [](GstElement* element, GstPad* pad) {
    state_of<MixElement>(element).remove_sink_pad(pad);
  };
}

Glue Mix::glue() {
  return {GST_TYPE_ELEMENT,
          init_class,
          make_state<MixElement>,
          {{"skipped", "Turns that a stalled live input has missed"}}};
}

}  // namespace

bool register_veinmix(GstPlugin* plugin) {
  return register_element<Mix>(plugin,
                               {"veinmix", "GstVeinMix", "Finger-vein stream mixer", "Muxer/Video",
                                "Interleaves streams in exact shares, keeping their identities apart"});
}

}  // namespace vein::gst
