// What elements ask of those before them.
#pragma once

#include <optional>

#include "stream/roster.h"
#include "support/ref.h"

namespace vein::gst {

bool is_live(GstPad* sink_pad);

// In time.
bool can_seek(GstPad* sink_pad);

struct RosterAnswer {
  bool pending = false;                  // the source has not started yet
  std::optional<stream::Roster> roster;  // empty if the fingers are not known in advance
};

RosterAnswer ask_roster(GstPad* sink_pad);
// Where the answer goes, or null if the query is another.
RosterAnswer* roster_asked_by(GstQuery* query);

// Makes the source play from `time` on, as its round number `round`. False if it cannot.
bool play_from(GstPad* sink_pad, GstClockTime time, std::int64_t round);
// The round that a seek asks for: 0 for one that `play_from` did not send.
std::int64_t round_asked_by(GstEvent* seek);

}  // namespace vein::gst
