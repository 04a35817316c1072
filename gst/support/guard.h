#pragma once

#include <gst/gst.h>

#include <exception>

namespace vein::gst {

void post_error(GstElement* element, const std::exception& error) noexcept;

// For the end of a stream that nobody upstream will hear of: posts an error if that flow is one.
void report_flow(GstElement* element, GstFlowReturn flow);

// Runs `work` where C has called us. An exception becomes an error message on the bus, and the result false.
template <class Work>
bool guarded(GstElement* element, Work&& work) noexcept {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    post_error(element, error);
    return false;
  }
}

}  // namespace vein::gst
