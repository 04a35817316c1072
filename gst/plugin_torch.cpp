#include "elements.h"
#include "support/element.h"

namespace {

gboolean init(GstPlugin* plugin) { return vein::gst::register_raganrender(plugin); }

}  // namespace

VEIN_PLUGIN(veintorch, "The gst-vein elements that run a neural network", init)
