// The properties of any element, ours or not, by name.
#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <string>

namespace vein::app {

std::string factory_of(GstElement* element);
// A numeric or boolean property; 0 if the element has none of that name.
std::int64_t number_of(GstElement* element, const char* property);

// `text` is read as gst-launch-1.0 reads it, but a value out of range is refused.
void set_property(GstElement* element, const std::string& name, const std::string& text);

}  // namespace vein::app
