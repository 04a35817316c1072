#include "pipeline.h"

#include <fmt/ranges.h>

#include <charconv>
#include <span>

#include "core/error.h"
#include "decimal.h"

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

}  // namespace

Pipeline::Pipeline(const std::vector<const char*>& factories) {
  gst_init(nullptr, nullptr);
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(gst_pipeline_new(nullptr))));
  for (const char* factory : factories) {
    GstElement* const element = gst_element_factory_make(factory, nullptr);
    if (element == nullptr) {
      throw Error(Error::Kind::settings,
                  "GStreamer cannot find {}. Start vein with ./run, or set GST_PLUGIN_PATH", factory);
    }
    gst_bin_add(GST_BIN(pipeline_.get()), element);
    if (!elements_.empty()) gst_element_link(elements_.back(), element);
    elements_.push_back(element);
  }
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

void Pipeline::run(const std::function<bool()>& tick) {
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
      const std::string text = fmt::format("{}: {}", factory_of(GST_ELEMENT(GST_MESSAGE_SRC(message.get()))),
                                           Ref<GError>(reported)->message);
      if (fatal) throw std::runtime_error(text);
      fmt::print(stderr, "vein: warning: {}\n", text);
    }
    if (!tick() && !std::exchange(ending, true)) gst_element_send_event(pipeline_.get(), gst_event_new_eos());
  }
  tick();
}

}  // namespace vein::cli
