#include "support/property_table.h"

#include <list>
#include <mutex>

namespace vein::gst {
namespace {

constexpr auto kFlags =
    static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY);

template <class... Cases>
struct Overloaded : Cases... {  // NOLINT(misc-multiple-inheritance)
  using Cases::operator()...;
};

template <class Spec, class Number>
GParamSpec* number_spec(GType parent, const Property& property, Number value) {
  static const GType type = [parent] {
    GTypeQuery query;
    g_type_query(parent, &query);
    const auto accept_all = [](gpointer klass, gpointer) {
      G_PARAM_SPEC_CLASS(klass)->value_validate = nullptr;
      G_PARAM_SPEC_CLASS(klass)->value_is_valid = nullptr;
    };
    return g_type_register_static_simple(parent, (std::string("Vein") + query.type_name).c_str(),
                                         query.class_size, accept_all, query.instance_size, nullptr,
                                         GTypeFlags{});
  }();
  auto* const spec = static_cast<Spec*>(
      g_param_spec_internal(type, property.name, property.name, property.description, kFlags));
  constexpr Number kLargest = std::numeric_limits<Number>::max();
  spec->minimum = static_cast<Number>(property.range.low);
  spec->maximum = property.range.high >= static_cast<double>(kLargest)
                      ? kLargest
                      : static_cast<Number>(property.range.high);
  spec->default_value = value;
  return &spec->parent_instance;
}

GType enum_type(const std::string& name, const Choice& choice) {
  static std::mutex mutex;
  static auto& tables = *new std::list<std::vector<GEnumValue>>;  // GLib keeps pointers to them for good
  const std::scoped_lock lock(mutex);
  std::vector<GEnumValue>& values = tables.emplace_back();
  for (const char* value : choice.names) values.push_back({static_cast<int>(values.size()), value, value});
  values.push_back({});
  return g_enum_register_static(name.c_str(), values.data());
}

}  // namespace

GParamSpec* make_spec(const Property& property, const char* type_name) {
  const char* const name = property.name;
  const char* const blurb = property.description;
  return std::visit(
      Overloaded{
          [&](const bool* field) { return g_param_spec_boolean(name, name, blurb, *field, kFlags); },
          [&](const int* field) { return number_spec<GParamSpecInt>(G_TYPE_PARAM_INT, property, *field); },
          [&](const std::int64_t* field) {
            return number_spec<GParamSpecInt64>(G_TYPE_PARAM_INT64, property, *field);
          },
          [&](const double* field) {
            return number_spec<GParamSpecDouble>(G_TYPE_PARAM_DOUBLE, property, *field);
          },
          [&](const std::string* field) {
            return g_param_spec_string(name, name, blurb, field->c_str(), kFlags);
          },
          [&](const Choice& choice) {
            const GType type = enum_type(std::string(type_name) + "-" + name, choice);
            return g_param_spec_enum(name, name, blurb, type, choice.get(), kFlags);
          },
      },
      property.field);
}

void read_property(const Property& property, GValue* into) {
  std::visit(Overloaded{
                 [into](const bool* field) { g_value_set_boolean(into, *field); },
                 [into](const int* field) { g_value_set_int(into, *field); },
                 [into](const std::int64_t* field) { g_value_set_int64(into, *field); },
                 [into](const double* field) { g_value_set_double(into, *field); },
                 [into](const std::string* field) { g_value_set_string(into, field->c_str()); },
                 [into](const Choice& choice) { g_value_set_enum(into, choice.get()); },
             },
             property.field);
}

void write_property(const Property& property, const GValue* from) {
  std::visit(Overloaded{
                 [from](bool* field) { *field = g_value_get_boolean(from) != FALSE; },
                 [from](int* field) { *field = g_value_get_int(from); },
                 [from](std::int64_t* field) { *field = g_value_get_int64(from); },
                 [from](double* field) { *field = g_value_get_double(from); },
                 [from](std::string* field) {
                   const char* const text = g_value_get_string(from);
                   *field = text != nullptr ? text : "";
                 },
                 [from](const Choice& choice) { choice.set(g_value_get_enum(from)); },
             },
             property.field);
}

}  // namespace vein::gst
