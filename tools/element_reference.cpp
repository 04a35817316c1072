// Prints what the elements have registered, for reference.py.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "perturb/icdg.h"
#include "sample/roi.h"
#include "scanner/scanner.h"
#include "support/ref.h"

namespace {

using vein::gst::Ref;

template <class Spec>
std::string range_of(const Spec* spec) {
  return fmt::format("{} | {} to {}", spec->default_value, spec->minimum, spec->maximum);
}

// Two cells: the default, and the values.
std::string values_of(GParamSpec* spec) {
  if ((spec->flags & G_PARAM_WRITABLE) == 0) return " | a count, read only";
  if (G_IS_PARAM_SPEC_BOOLEAN(spec))
    return fmt::format("`{}` | `true`, `false`", G_PARAM_SPEC_BOOLEAN(spec)->default_value != FALSE);
  if (G_IS_PARAM_SPEC_INT(spec)) return range_of(G_PARAM_SPEC_INT(spec));
  if (G_IS_PARAM_SPEC_INT64(spec)) return range_of(G_PARAM_SPEC_INT64(spec));
  if (G_IS_PARAM_SPEC_DOUBLE(spec)) return range_of(G_PARAM_SPEC_DOUBLE(spec));
  if (G_IS_PARAM_SPEC_STRING(spec)) {
    const std::string_view text = G_PARAM_SPEC_STRING(spec)->default_value;
    return text.empty() ? " | text" : fmt::format("`{}` | text", text);
  }
  const GParamSpecEnum& choice = *G_PARAM_SPEC_ENUM(spec);
  std::vector<const char*> names;
  for (const GEnumValue& value : std::span(choice.enum_class->values, choice.enum_class->n_values))
    names.push_back(value.value_nick);
  return fmt::format("`{}` | `{}`", names.at(choice.default_value), fmt::join(names, "`, `"));
}

std::string section_of(const char* name) {
  const Ref<GstElement> element(gst_element_factory_make(name, nullptr));
  std::string rows;
  guint count = 0;
  const Ref<GParamSpec*> specs(g_object_class_list_properties(G_OBJECT_GET_CLASS(element.get()), &count));
  for (GParamSpec* spec : std::span(specs.get(), count)) {
    if (spec->owner_type != G_OBJECT_TYPE(element.get()) || spec->name == std::string_view("threads"))
      continue;
    const bool live = (spec->flags & GST_PARAM_MUTABLE_PLAYING) != 0;
    rows += fmt::format("| `{}`{} | {} | {} |\n", spec->name, live ? " (live)" : "", values_of(spec),
                        g_param_spec_get_blurb(spec));
  }
  return fmt::format(
      "\n## {}\n\n{}.\n{}{}", name, gst_element_get_metadata(element.get(), GST_ELEMENT_METADATA_DESCRIPTION),
      rows.empty() ? "" : "\n| property | default | values | meaning |\n|---|---|---|---|\n", rows);
}

void print_drawn_values() {
  const auto range = [](vein::Range r) {
    return r.low == r.high ? fmt::format("{}", r.low) : fmt::format("{} to {}", r.low, r.high);
  };
  fmt::print(
      "\n## Scanner values\n\n[Scanners](../generate.md#scanners) says how to set them.\n\n| value | default "
      "| random | "
      "limits | meaning |\n|---|---|---|---|---|\n");
  for (const vein::ScannerValue& value : vein::scanner_values()) {
    fmt::print("| `{}` | {} | {} | {} | {} |\n", value.name, range(value.usual), range(value.random),
               range(value.limits), value.meaning);
  }
  fmt::print(
      "\n## Drawn values\n\nThe `ranges` property of each element takes these.\n\n| element | value | limits "
      "|\n|---|---|---|\n");
  for (const auto& [element, values] :
       {std::pair("icdgperturb", vein::perturb::drawn_values()), {"veinroi", vein::roi_values()}}) {
    for (const vein::DrawnValue& value : values)
      fmt::print("| `{}` | `{}` | {} |\n", element, value.name, range(value.limits));
  }
}

}  // namespace

int main() try {
  gst_init(nullptr, nullptr);
  std::map<std::string, std::string> sections;
  for (const char* plugin : {"vein", "veintorch"}) {
    GList* const features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), plugin);
    for (const GList* item = features; item != nullptr; item = item->next)
      sections[GST_OBJECT_NAME(item->data)] = section_of(GST_OBJECT_NAME(item->data));
    gst_plugin_feature_list_free(features);
  }
  for (const auto& [name, section] : sections) fmt::print("{}", section);
  print_drawn_values();
} catch (const std::exception& error) {
  g_printerr("%s\n", error.what());
  return 1;
}
