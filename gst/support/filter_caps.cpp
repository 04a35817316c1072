#include "support/filter_caps.h"

#include "support/caps.h"

namespace vein::gst {
namespace {

// `caps` less all that the filter may change, as far as `pad` takes them.
Ref<GstCaps> carried_to(GstPad* pad, const Filter::Traits& traits, const GstCaps* caps) {
  const Ref<GstCaps> loose = formless(caps);
  for (guint i = 0; i < gst_caps_get_size(loose.get()); ++i) {
    GstStructure* const fields = gst_caps_get_structure(loose.get(), i);
    if (traits.own_size)
      gst_structure_remove_fields(fields, "width", "height", "pixel-aspect-ratio", nullptr);
    if (traits.own_rate) gst_structure_remove_field(fields, "framerate");
  }
  const Ref<GstCaps> allowed(gst_pad_get_pad_template_caps(pad));
  // Merging drops the repeats. gst_caps_simplify would too, but it leaks.
  const Ref<GstCaps> all =
      in_any_memory(Ref<GstCaps>(gst_caps_merge(gst_caps_new_empty(), gst_caps_copy(loose.get()))));
  return Ref<GstCaps>(gst_caps_intersect_full(all.get(), allowed.get(), GST_CAPS_INTERSECT_FIRST));
}

}  // namespace

void answer_caps_query(const Filter::Traits& traits, GstPad* pad, GstPad* other, GstQuery* query) {
  const Ref<GstCaps> allowed(gst_pad_get_pad_template_caps(other));
  const Ref<GstCaps> beyond(gst_pad_peer_query_caps(other, allowed.get()));
  Ref<GstCaps> caps = carried_to(pad, traits, beyond.get());
  GstCaps* filter = nullptr;
  gst_query_parse_caps(query, &filter);
  if (filter != nullptr) caps.reset(gst_caps_intersect_full(filter, caps.get(), GST_CAPS_INTERSECT_FIRST));
  gst_query_set_caps_result(query, caps.get());
}

bool answer_for_input(const Filter::Traits& traits, GstPad* pad, GstPad* source, GstQuery* query) {
  const GstQueryType type = GST_QUERY_TYPE(query);
  if (type == GST_QUERY_CAPS) answer_caps_query(traits, pad, source, query);
  // Not passed on: a sink that takes crop metas would make videocrop leave the labels as they are.
  if (type == GST_QUERY_ALLOCATION) gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  return type == GST_QUERY_CAPS || type == GST_QUERY_ALLOCATION;
}

Ref<GstCaps> output_caps(const Filter::Traits& traits, int frames_per_input, const GstCaps* input,
                         GstPad* source) {
  Ref<GstCaps> caps = carried_to(source, traits, input);
  if (traits.own_size) caps.reset(gst_pad_peer_query_caps(source, caps.get()));
  if (gst_caps_is_empty(caps.get()) != FALSE) return nullptr;
  caps = first_plain(caps.get());
  GstStructure* const fields = gst_caps_get_structure(caps.get(), 0);
  if (traits.own_size) fixate_size(fields, *traits.own_size);
  if (traits.own_rate) {
    int frames = 0;
    int seconds = 1;
    gst_structure_get_fraction(gst_caps_get_structure(input, 0), "framerate", &frames, &seconds);
    if (gst_util_fraction_multiply(frames, seconds, frames_per_input, 1, &frames, &seconds) == FALSE)
      frames = 0;
    gst_structure_set(fields, "framerate", GST_TYPE_FRACTION, frames, seconds, nullptr);
  }
  return Ref<GstCaps>(gst_caps_fixate(caps.release()));
}

}  // namespace vein::gst
