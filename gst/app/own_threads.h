#pragma once

#include <gst/gst.h>

namespace vein::app {

// Runs each task of a pipeline on a thread that ends with it. GStreamer's own pool keeps idle threads, and a
// forked child would wait for ever for one of those.
void give_own_threads(GstElement* pipeline);

}  // namespace vein::app
