#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/ref.h"

namespace vein::cli {

// A chain of elements. It is built element by element, so that no user's text is ever parsed as a pipeline.
class Pipeline {
 public:
  explicit Pipeline(const std::vector<const char*>& factories);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  // Sets a property on every element that `factory` made. `value` is read as gst-launch-1.0 reads it.
  void set(const std::string& factory, const std::string& property, const std::string& value);
  // The sum of a numeric property over the elements that have it.
  std::int64_t total(const char* property) const;

  // Plays to the end, calling `tick` ten times a second. If that returns false the stream is ended early.
  // Throws the first error that an element reports.
  void run(const std::function<bool()>& tick);

 private:
  gst::Ref<GstElement> pipeline_;
  std::vector<GstElement*> elements_;
};

}  // namespace vein::cli
