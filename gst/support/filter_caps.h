// How the caps on the two sides of a filter go together.
#pragma once

#include "support/filter.h"

namespace vein::gst {

// Answers a caps query on `pad` from what the peer of `other` takes.
void answer_caps_query(const Filter::Traits& traits, GstPad* pad, GstPad* other, GstQuery* query);

// The same for a sink pad, and an allocation query too. Returns false for any other query.
bool answer_for_input(const Filter::Traits& traits, GstPad* pad, GstPad* source, GstQuery* query);

// The fixed caps of the frames that are made from `input`. Null if downstream takes none of them.
Ref<GstCaps> output_caps(const Filter::Traits& traits, int frames_per_input, const GstCaps* input,
                         GstPad* source);

}  // namespace vein::gst
