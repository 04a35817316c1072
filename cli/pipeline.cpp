#include "pipeline.h"

#include <fmt/ranges.h>

#include <charconv>
#include <span>

#include "core/error.h"
#include "decimal.h"
#include "support/frames.h"
#include "support/guard.h"

namespace vein::cli {
namespace {

using gst::Ref;

std::string factory_of(GstElement* element) { return GST_OBJECT_NAME(gst_element_get_factory(element)); }

struct Value : GValue {
  explicit Value(GType type) : GValue{} { g_value_init(this, type); }
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  ~Value() { g_value_unset(this); }
};

std::string expected_by(GParamSpec* spec) {
  if (G_IS_PARAM_SPEC_BOOLEAN(spec)) return "true or false";
  if (!G_IS_PARAM_SPEC_ENUM(spec))
    return G_IS_PARAM_SPEC_DOUBLE(spec) ? "a number" : "a whole number within its range";
  const GEnumClass& values = *G_PARAM_SPEC_ENUM(spec)->enum_class;
  std::vector<const char*> names;
  for (const GEnumValue& value : std::span(values.values, values.n_values)) names.push_back(value.value_nick);
  return fmt::format("{}", fmt::join(names, " or "));
}

// GStreamer would wrap such a number round.
bool overflows(GParamSpec* spec, const std::string& text) {
  const auto too_large = [&text](auto number) {
    return std::from_chars(text.data(), text.data() + text.size(), number).ec ==
           std::errc::result_out_of_range;
  };
  return (G_IS_PARAM_SPEC_INT(spec) && too_large(0)) ||
         (G_IS_PARAM_SPEC_INT64(spec) && too_large(std::int64_t{}));
}

void set_property(GstElement* element, const std::string& name, const std::string& text) {
  GParamSpec* const spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name.c_str());
  if (spec == nullptr || (spec->flags & G_PARAM_WRITABLE) == 0) {
    throw Error(Error::Kind::settings, "{0} has no property {1:?} to set. `gst-inspect-1.0 {0}` lists them",
                factory_of(element), name);
  }
  Value value(spec->value_type);
  if (G_IS_PARAM_SPEC_STRING(spec)) {
    g_value_set_string(&value, text.c_str());
  } else if (text.empty() || overflows(spec, text) ||
             gst_value_deserialize(&value, decimal(text).c_str()) == FALSE ||
             g_param_value_is_valid(spec, &value) == FALSE) {
    throw Error(Error::Kind::settings, "{}: {}={} is not valid: give {}", factory_of(element), name, text,
                expected_by(spec));
  }
  g_object_set_property(G_OBJECT(element), name.c_str(), &value);
}

// Hands on the frames that pass a pad. An exception becomes an error on the bus.
struct Tap {
  std::function<void(const Frame&)> use;
  gst::Intake intake{0};

  static GstPadProbeReturn on_buffer(GstPad* pad, GstPadProbeInfo* info, gpointer data) {
    Tap& tap = *static_cast<Tap*>(data);
    const bool used = gst::guarded(GST_PAD_PARENT(pad), [&] {
      tap.intake.set_caps(Ref<GstCaps>(gst_pad_get_current_caps(pad)).get());
      tap.use(tap.intake.take(Ref<GstBuffer>(gst_buffer_ref(GST_PAD_PROBE_INFO_BUFFER(info)))).frame());
    });
    return used ? GST_PAD_PROBE_OK : GST_PAD_PROBE_REMOVE;
  }
};

}  // namespace

Pipeline::Pipeline(const std::vector<const char*>& factories, const std::string& before) {
  gst_init(nullptr, nullptr);
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(gst_pipeline_new(nullptr))));
  if (!before.empty()) {
    GError* failure = nullptr;
    GstElement* const bin = gst_parse_bin_from_description_full(before.c_str(), TRUE, nullptr,
                                                                GST_PARSE_FLAG_FATAL_ERRORS, &failure);
    if (const Ref<GError> error{failure})
      throw Error(Error::Kind::settings, "the launch line is not valid: {}", error->message);
    append(bin);
  }
  for (const char* factory : factories) {
    GstElement* const element = gst_element_factory_make(factory, nullptr);
    if (element == nullptr) {
      throw Error(Error::Kind::settings,
                  "GStreamer cannot find {}. Start vein with ./run, or set GST_PLUGIN_PATH", factory);
    }
    append(element);
  }
}

void Pipeline::append(GstElement* element) {
  gst_bin_add(GST_BIN(pipeline_.get()), element);
  if (!elements_.empty() && gst_element_link(elements_.back(), element) == FALSE) {
    throw Error(Error::Kind::settings,
                "the launch line must end in an element that gives grey frames, and not in a sink");
  }
  elements_.push_back(element);
}

Pipeline::~Pipeline() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

void Pipeline::set(const std::string& factory, const std::string& property, const std::string& value) {
  bool found = false;
  for (GstElement* element : elements_) {
    if (factory_of(element) != factory) continue;
    set_property(element, property, value);
    found = true;
  }
  if (!found) throw Error(Error::Kind::settings, "the pipeline has no element {:?}", factory);
}

std::int64_t Pipeline::total(const char* property) const {
  std::int64_t sum = 0;
  for (GstElement* element : elements_) {
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(element), property) == nullptr) continue;
    Value value(G_TYPE_INT64);
    g_object_get_property(G_OBJECT(element), property, &value);
    sum += g_value_get_int64(&value);
  }
  return sum;
}

void Pipeline::run(const std::function<bool()>& tick, const std::function<void(const Frame&)>& use) try {
  if (use) {
    gst_pad_add_probe(Ref<GstPad>(gst_element_get_static_pad(elements_.back(), "sink")).get(),
                      GST_PAD_PROBE_TYPE_BUFFER, Tap::on_buffer, new Tap{use},
                      [](gpointer tap) { delete static_cast<Tap*>(tap); });
  }
  const Ref<GstBus> bus(gst_element_get_bus(pipeline_.get()));
  gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
  for (bool ending = false;;) {
    const Ref<GstMessage> message(gst_bus_timed_pop_filtered(
        bus.get(), 100 * GST_MSECOND,
        static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING)));
    if (message && GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_EOS) break;
    if (message) {
      const bool fatal = GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ERROR;
      GError* reported = nullptr;
      (fatal ? gst_message_parse_error : gst_message_parse_warning)(message.get(), &reported, nullptr);
      const std::string source = factory_of(GST_ELEMENT(GST_MESSAGE_SRC(message.get())));
      const std::string text = (source == "fakesink" ? "" : source + ": ") + Ref<GError>(reported)->message;
      if (fatal) throw std::runtime_error(text);
      fmt::print(stderr, "vein: warning: {}\n", text);
    }
    if (!tick() && !std::exchange(ending, true)) gst_element_send_event(pipeline_.get(), gst_event_new_eos());
  }
  tick();
} catch (...) {
  // `use` must not outlive what it refers to.
  gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
  throw;
}

}  // namespace vein::cli
