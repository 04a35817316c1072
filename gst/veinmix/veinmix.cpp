// gst-launch-1.0 veinmix name=mix shares=0.75,0.25 on-end=stop,repeat ! veinsink location=mixed
//   veintopologysrc identities=10 ! icdgperturb ! raganrender ! icdgperturb ! veinroi ! mix. veinfilesrc
//   location=captures ! veinroi ! mix.
//
// `on-end` says what happens when an input's turn comes and it has ended:
//
// - `stop` ends the mix.
// - `repeat` starts the input again, which must be able to seek. Our sources move to another epoch, so a
//   shuffle or an `icdgperturb` draws anew.
// - `continue` lets the others go on, in proportion.
//
// The mix also ends once every input has ended at least once. An input whose pad is released has ended, and
// is not repeated; stop its source first. If all inputs can seek, so can the mix. It has no duration, passes
// no QoS events on, and ignores the inherited `start-time`.

#include "base/error.h"
#include "elements.h"
#include "support/caps.h"
#include "support/filter_caps.h"
#include "support/foreign_metas.h"
#include "support/guard.h"
#include "support/output_allocator.h"
#include "support/upstream.h"
#include "support/watchdog.h"
#include "veinmix/inputs.h"

namespace vein::gst {
namespace {

struct Mix final : ElementImpl {
  struct Settings {
    sampling::MixSettings mix;
    double stall_time = 1;

    Properties properties() {
      return mix.properties() + Properties{{"stall-time",
                                            &stall_time,
                                            {0.001, 3600},
                                            "Seconds to wait for a live input before it is skipped",
                                            Role::run}};
    }
  };

  static ClassInfo class_info();
  explicit Mix(Settings given) : settings(std::move(given)) {}

  Settings settings;
};

// The output is a stream of its own, whose frames follow one another in time, or if an input is live, bear
// the time they left.
class MixElement final : public Element {
 public:
  using Element::Element;

  // Null while it runs: the shares are fixed by then. A pad with no name takes the lowest free number.
  GstAggregatorPad* create_pad(GstPadTemplate* pattern, const char* name) {
    if (inputs_.load()) return nullptr;
    std::string chosen = name != nullptr ? name : pattern->name_template;
    for (int i = 0; chosen == pattern->name_template; ++i) {
      if (const std::string free = fmt::format("sink_{}", i);
          !Ref<GstPad>(gst_element_get_static_pad(gst(), free.c_str())))
        chosen = free;
    }
    GstAggregatorPad* const pad = base_class().create_new_pad(base(), pattern, chosen.c_str(), nullptr);
    if (pad == nullptr) return pad;
    GST_OBJECT_FLAG_SET(pad, GST_PAD_FLAG_ACCEPT_TEMPLATE | GST_PAD_FLAG_ACCEPT_INTERSECT);
    // The base class would leave the inputs blocked once the mix has ended.
    const auto end_input = [](GstPad*, GstPadProbeInfo* info, gpointer self) {
      if (!static_cast<MixElement*>(self)->ended_) return GST_PAD_PROBE_OK;
      gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
      GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GST_FLOW_EOS;
      return GST_PAD_PROBE_HANDLED;
    };
    gst_pad_add_probe(GST_PAD(pad), GST_PAD_PROBE_TYPE_BUFFER, end_input, this, nullptr);
    return pad;
  }

  GstClockTime next_time() { return inputs_.load()->deadline(); }

  GstFlowReturn aggregate() {
    // A seek is about to stop this thread, or has just started it.
    std::unique_lock no_seek(seeking_, std::try_to_lock);
    if (!no_seek) return GST_AGGREGATOR_FLOW_NEED_DATA;
    const std::shared_ptr<MixInputs> inputs = inputs_;
    GstFlowReturn flow = GST_AGGREGATOR_FLOW_NEED_DATA;
    const bool went = guarded(gst(), [&] {
      std::variant<MixInputs::Taken, MixInputs::Pause> next = inputs->take();
      if (auto* const taken = std::get_if<MixInputs::Taken>(&next)) {
        no_seek.unlock();
        pushing_ = true;
        flow = push(std::move(*taken));
        blocked_.value().set(kWaitsBeforeWarning * stall_time_);
        pushing_ = flow != GST_FLOW_OK;
      } else if (std::get<MixInputs::Pause>(next) == MixInputs::Pause::repeat) {
        inputs->repeat();
      } else if (std::get<MixInputs::Pause>(next) == MixInputs::Pause::end) {
        flow = GST_FLOW_EOS;
      }
    });
    if (flow == GST_FLOW_EOS) {
      ended_ = true;
      for (const Ref<GstPad>& pad : inputs->pads()) {
        while (gst_aggregator_pad_drop_buffer(GST_AGGREGATOR_PAD(pad.get())) != FALSE)
          GST_LOG_OBJECT(pad.get(), "dropped a frame");
      }
    }
    if (went && (flow == GST_FLOW_OK || flow == GST_FLOW_EOS || flow == GST_AGGREGATOR_FLOW_NEED_DATA))
      return flow;
    // After an error the base class would end the stream as if it were whole, and each input would report it
    // again.
    if (went) report_flow(gst(), flow);
    return GST_FLOW_FLUSHING;
  }

  // On an input's thread.
  GstFlowReturn queue_event(GstAggregatorPad* pad, Ref<GstEvent> event) {
    const GstEventType type = GST_EVENT_TYPE(event.get());
    const std::shared_ptr<MixInputs> inputs = inputs_;
    if (inputs && (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP) &&
        inputs->is_repeating(event.get())) {
      // The pad has ended and is empty. It is opened again at once, and the mix is not flushed.
      if (type == GST_EVENT_FLUSH_STOP) return GST_FLOW_OK;
      event.reset(gst_event_new_flush_stop(FALSE));
    }
    return type == GST_EVENT_GAP ? GST_FLOW_OK
                                 : base_class().sink_event_pre_queue(base(), pad, event.release());
  }

  bool sink_event(GstAggregatorPad* pad, GstEvent* event) {
    GstCaps* caps = nullptr;
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) return base_class().sink_event(base(), pad, event) != FALSE;
    gst_event_parse_caps(event, &caps);
    const Ref<GstEvent> owned(event);
    return inputs_.load()->set_caps(GST_PAD(pad), caps);
  }

  // On an input's thread. No answer depends on the frames before it.
  bool sink_query(GstPad* pad, GstQuery* query) const {
    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION)
      return gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr), true;
    if (GST_QUERY_TYPE(query) != GST_QUERY_CAPS)
      return !GST_QUERY_IS_SERIALIZED(query) && gst_pad_query_default(pad, GST_OBJECT(gst()), query) != FALSE;
    GstCaps* filter = nullptr;
    gst_query_parse_caps(query, &filter);
    const Ref<GstCaps> ours(gst_pad_get_pad_template_caps(source_pad()));
    const Ref<GstCaps> taken(gst_pad_peer_query_caps(source_pad(), ours.get()));
    gst_query_set_caps_result(query, carried_to(pad, {.own_rate = true}, taken.get(), filter).get());
    return true;
  }

  bool source_event(Ref<GstEvent> event) {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_SEEK) return seek(event.get());
    // Our time runs faster than an input's, which would take all its frames for late and drop them.
    return GST_EVENT_TYPE(event.get()) == GST_EVENT_QOS ||
           base_class().src_event(base(), event.release()) != FALSE;
  }

  bool source_query(GstQuery* query) {
    const std::shared_ptr<MixInputs> inputs = inputs_;
    if (is_source_query(query)) {
      return inputs && guarded(gst(), [&] {
               const std::optional<sampling::IdentityIndex> fingers =
                   sampling::ClassIdMap(inputs->fingers()).identity_index();
               answer_source_query(
                   query, {GST_OBJECT_NAME(gst()),
                           fingers ? std::make_shared<const sampling::IdentityIndex>(*fingers) : nullptr});
             });
    }
    GstFormat format{};
    switch (GST_QUERY_TYPE(query)) {
      case GST_QUERY_SEEKING:
        gst_query_parse_seeking(query, &format, nullptr, nullptr, nullptr);
        gst_query_set_seeking(query, format, format == GST_FORMAT_TIME && seekable(inputs), 0, -1);
        return true;
      // No input's answer holds for the mix.
      case GST_QUERY_DURATION:
      case GST_QUERY_POSITION:
      case GST_QUERY_SEGMENT:
        return false;
      default:
        return base_class().src_query(base(), query) != FALSE;
    }
  }

 private:
  static constexpr int kWaitsBeforeWarning = 5;

  GstAggregator* base() const { return GST_AGGREGATOR_CAST(gst()); }
  GstAggregatorClass& base_class() const { return parent_class<GstAggregatorClass>(gst()); }
  GstPad* source_pad() const { return base()->srcpad; }
  static bool seekable(const std::shared_ptr<MixInputs>& inputs) {
    return inputs && std::ranges::all_of(inputs->pads(), can_seek, &Ref<GstPad>::get);
  }

  void start(std::unique_ptr<ElementImpl> impl, int /*threads*/) override {
    const Mix::Settings& settings = static_cast<const Mix&>(*impl).settings;
    std::vector<Ref<GstPad>> pads = across(source_pad());
    if (pads.empty())
      throw Error(Error::Kind::settings, "nothing is linked to this veinmix: end each input with `! NAME.`");
    inputs_ = std::make_shared<MixInputs>(*this, std::move(pads), settings.mix, settings.stall_time);
    stall_time_ = settings.stall_time;
    format_ = {};
    time_ = 0;
    ended_ = pushing_ = false;
    blocked_.emplace([this] { return warn_of_blocked_tee(), true; }).set(kWaitsBeforeWarning * stall_time_);
  }

  // The base class may have asked whether an input is live before that input had started.
  void play() override { gst_pad_query(source_pad(), Ref<GstQuery>(gst_query_new_latency()).get()); }

  void stop() override {
    blocked_.reset();
    inputs_.store(nullptr);
  }

  void warn_of_blocked_tee() const {
    const auto branches = [](GstPad* pad) { return describe_upstream(pad).branches; };
    if (!pushing_ && !ended_ && std::ranges::any_of(inputs_.load()->pads(), branches, &Ref<GstPad>::get)) {
      warn(
          "an input is still awaited. If it shares a tee with another, give each branch a queue, and shares "
          "in the proportion of their frames");
    }
  }

  GstFlowReturn push(MixInputs::Taken taken) {
    Device* const device = taken.input.device();
    if (const std::pair format(taken.frame.size(), device != nullptr); format != format_) {
      const auto set = [this](GstCaps* form) {
        GST_DEBUG_OBJECT(gst(), "giving %" GST_PTR_FORMAT, form);
        gst_aggregator_set_src_caps(base(), form);
        return true;
      };
      allocator_.negotiate(source_pad(), fixed_caps(format.first, 0, 1).get(), format.second, set);
      format_ = format;
    }
    Ref<GstBuffer> buffer = allocator_.wrap(std::move(taken.frame), device);
    gst_buffer_copy_into(buffer.get(), taken.input.buffer(), GST_BUFFER_COPY_FLAGS, 0, -1);
    copy_foreign_metas(buffer.get(), taken.input.buffer());
    const bool live = GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(base()));
    const GstClockTime now = live ? gst_element_get_current_running_time(gst()) : GST_CLOCK_TIME_NONE;
    GST_BUFFER_PTS(buffer.get()) = GST_CLOCK_TIME_IS_VALID(now) ? now : time_;
    GST_BUFFER_DURATION(buffer.get()) = GST_BUFFER_DURATION(taken.input.buffer());
    if (GST_BUFFER_DURATION_IS_VALID(buffer.get())) time_ += GST_BUFFER_DURATION(buffer.get());
    return gst_aggregator_finish_buffer(base(), buffer.release());
  }

  // It takes a flushing seek to a time, from which it plays to the end. Others are refused before anything is
  // flushed. The base class would send every input to the same time.
  bool seek(GstEvent* event) {
    gdouble rate = 0;
    GstFormat format{};
    GstSeekFlags flags{};
    GstSeekType from{};
    gint64 time = 0;
    GstSeekType until{};
    gint64 end = 0;
    gst_event_parse_seek(event, &rate, &format, &flags, &from, &time, &until, &end);
    const bool plain = rate == 1 && format == GST_FORMAT_TIME &&
                       (flags & (GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT)) == GST_SEEK_FLAG_FLUSH &&
                       from == GST_SEEK_TYPE_SET && time >= 0 &&
                       (until == GST_SEEK_TYPE_NONE || (until == GST_SEEK_TYPE_SET && end < 0));
    const std::shared_ptr<MixInputs> inputs = inputs_;
    if (!plain || !seekable(inputs)) return false;
    const guint32 seqnum = gst_event_get_seqnum(event);
    const std::scoped_lock one_at_a_time(seeking_);
    // After a tee, each sink sends the same seek.
    if (std::exchange(last_seek_, seqnum) == seqnum) return true;
    GST_DEBUG_OBJECT(gst(), "playing from %" GST_TIME_FORMAT, GST_TIME_ARGS(time));
    // Once all pads are flushing, the base class flushes downstream and stops its thread.
    for (const Ref<GstPad>& pad : inputs->pads()) {
      GstEvent* const flush = gst_event_new_flush_start();
      gst_event_set_seqnum(flush, seqnum);
      gst_pad_send_event(pad.get(), flush);
    }
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.start = segment.time = segment.position = time_ = time;
    gst_aggregator_update_segment(base(), &segment);
    ended_ = false;
    const bool moved = inputs->seek(time, round_asked_by(event), seqnum);
    if (!moved && gst_pad_is_active(source_pad()) != FALSE)
      post_error(gst(), Error(Error::Kind::input, "an input has refused a seek, and cannot go on"));
    return moved;
  }

  std::atomic<std::shared_ptr<MixInputs>> inputs_;  // from start to stop
  std::atomic<bool> ended_ = false;
  std::atomic<bool> pushing_ = false;  // or stopped by a push
  std::mutex seeking_;  // keeps an application's seek and the repeat of an input apart; never held in a push
  guint32 last_seek_ = GST_SEQNUM_INVALID;
  double stall_time_ = 0;
  OutputAllocator allocator_;
  std::pair<Size, bool> format_;  // of the output, and whether it is on a GPU
  GstClockTime time_ = 0;
  std::optional<Watchdog> blocked_;
};

MixElement& mix_of(gpointer element) { return state_of<MixElement>(element); }

void init_mix_class(gpointer klass) {
  add_pad_template(klass, GST_PAD_SINK, camera_caps().get(), GST_PAD_REQUEST);
  add_pad_template(klass, GST_PAD_SRC, frame_caps().get());
  GST_ELEMENT_CLASS(klass)->release_pad = [](GstElement* element, GstPad* pad) {
    parent_class<GstElementClass>(element).release_pad(element, pad);
    if (element->numsinkpads == 0) gst_element_send_event(element, gst_event_new_eos());
  };
  using Self = GstAggregator*;
  GstAggregatorClass& base = *GST_AGGREGATOR_CLASS(klass);
  base.create_new_pad = [](Self self, GstPadTemplate* pattern, const gchar* name, const GstCaps*) {
    return mix_of(self).create_pad(pattern, name);
  };
  // The caps follow each frame.
  base.negotiate = [](Self) -> gboolean { return TRUE; };
  base.get_next_time = [](Self self) { return mix_of(self).next_time(); };
  base.aggregate = [](Self self, gboolean) { return mix_of(self).aggregate(); };
  base.sink_event_pre_queue = [](Self self, GstAggregatorPad* pad, GstEvent* event) {
    return mix_of(self).queue_event(pad, Ref<GstEvent>(event));
  };
  base.sink_event = [](Self self, GstAggregatorPad* pad, GstEvent* event) -> gboolean {
    return mix_of(self).sink_event(pad, event);
  };
  base.sink_query_pre_queue = [](Self self, GstAggregatorPad* pad, GstQuery* query) -> gboolean {
    return mix_of(self).sink_query(GST_PAD(pad), query);
  };
  base.src_event = [](Self self, GstEvent* event) -> gboolean {
    return mix_of(self).source_event(Ref<GstEvent>(event));
  };
  base.src_query = [](Self self, GstQuery* query) -> gboolean { return mix_of(self).source_query(query); };
}

ClassInfo Mix::class_info() {
  return {GST_TYPE_AGGREGATOR,
          init_mix_class,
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
