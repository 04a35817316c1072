#include "elements.h"
#include "support/element.h"

namespace {

gboolean init(GstPlugin* plugin) {
  using namespace vein::gst;
  return register_veintopologysrc(plugin) && register_icdgperturb(plugin) && register_veinoverlay(plugin) &&
         register_veinsink(plugin);
}

}  // namespace

VEIN_PLUGIN(vein, "Labelled synthetic finger-vein images", init)
