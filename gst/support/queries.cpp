#include "support/queries.h"

namespace vein::gst {
namespace {

constexpr const char* kRosterQuery = "vein-roster";
constexpr const char* kRoundField = "vein-round";

}  // namespace

bool is_live(GstPad* sink_pad) {
  const Ref<GstQuery> latency(gst_query_new_latency());
  gboolean live = FALSE;
  if (gst_pad_peer_query(sink_pad, latency.get()) != FALSE)
    gst_query_parse_latency(latency.get(), &live, nullptr, nullptr);
  return live != FALSE;
}

bool can_seek(GstPad* sink_pad) {
  const Ref<GstQuery> seeking(gst_query_new_seeking(GST_FORMAT_TIME));
  gboolean seekable = FALSE;
  if (gst_pad_peer_query(sink_pad, seeking.get()) != FALSE)
    gst_query_parse_seeking(seeking.get(), nullptr, &seekable, nullptr, nullptr);
  return seekable != FALSE;
}

RosterAnswer ask_roster(GstPad* sink_pad) {
  RosterAnswer answer;
  const Ref<GstQuery> query(gst_query_new_custom(
      GST_QUERY_CUSTOM, gst_structure_new(kRosterQuery, "answer", G_TYPE_POINTER, &answer, nullptr)));
  gst_pad_peer_query(sink_pad, query.get());
  return answer;
}

RosterAnswer* roster_asked_by(GstQuery* query) {
  const GstStructure* const fields =
      GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM ? gst_query_get_structure(query) : nullptr;
  if (fields == nullptr || gst_structure_has_name(fields, kRosterQuery) == FALSE) return nullptr;
  return static_cast<RosterAnswer*>(g_value_get_pointer(gst_structure_get_value(fields, "answer")));
}

bool play_from(GstPad* sink_pad, GstClockTime time, std::int64_t round) {
  GstEvent* const seek = gst_event_new_seek(1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, time,
                                            GST_SEEK_TYPE_NONE, 0);
  gst_structure_set(gst_event_writable_structure(seek), kRoundField, G_TYPE_INT64, round, nullptr);
  return gst_pad_push_event(sink_pad, seek) != FALSE;
}

std::int64_t round_asked_by(GstEvent* seek) {
  gint64 round = 0;
  gst_structure_get_int64(gst_event_get_structure(seek), kRoundField, &round);
  return round;
}

}  // namespace vein::gst
